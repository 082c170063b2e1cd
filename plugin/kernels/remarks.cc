/* Telling the user what became of each loop.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/remarks.h"

#include "kernels/extremes.h"
#include "kernels/printer.h"

namespace starpu_gcc::ir
{

namespace
{

/* KIND, then LINK and the name of PLACE if the user has one for it.  */
std::string
naming (const std::string &kind, const std::string &link, expr place)
{
  std::optional<std::string> name = as_written (place);
  return name ? kind + " " + link + " '" + *name + "'" : kind;
}

std::string
describe (const reduction &found)
{
  expr place = *found.places.begin ();
  if (!found.is_array)
    return naming ("a reduction", "into", place);
  bool depends_on_data = contains (place, [=] (expr part) {
    return is_place (part) && root_of (part) != root_of (place)
           && part->where != storage::counter
           && part->where != storage::parameter;
  });
  return depends_on_data
             ? naming ("a histogram", "in", root_of (place))
             : naming ("a reduction", "into the array", root_of (place));
}

std::string
how_parallel (const verdict &found)
{
  std::string text;
  for (const reduction &each : found.reductions)
    text += (text.empty () ? "it is " : " and ") + describe (each);
  if (text.empty () && !found.flags.empty ())
    text = naming ("it is a reduction", "into the flag",
                   found.flags.begin ()->first);
  if (found.on_trust)
    return "'#pragma starpu parallel' says so"
           + (text.empty () ? "" : "; " + text);
  return text.empty () ? "its iterations are independent" : text;
}

class commentator
{
public:
  commentator (const std::map<uint64_t, verdict> &parallel, bool all)
      : m_parallel (parallel), m_all (all)
  {
  }

  std::vector<remark> remarks;

  void
  visit (const statements &list, const surroundings &at_end, int depth)
  {
    if (!contains_loop (list))
      return;
    std::vector<surroundings> points = at_end.of_each (list);
    for (size_t i = 0; i < list.size (); i++)
      {
        const statement &each = list[i];
        if (each.is_loop () && depth == 0)
          renew_budget ();
        if (each.is_loop () && each.where.location && (m_all || each.promised))
          add (each, points[i]);
        int inner = depth + each.is_loop ();
        visit (each.body, points[i].inside (each), inner);
        visit (each.otherwise, points[i].inside (each, true), inner);
      }
  }

private:
  remark
  remark_on (const statement &loop, const surroundings &outside) const
  {
    verdict found = analyze (loop, outside);
    if (loop.promised && found.blocked && found.blocked->proved)
      return { loop.where, false, found.blocked->reason, true };
    auto chosen = m_parallel.find (loop.where.location);
    if (chosen != m_parallel.end ())
      return {
        loop.where, true,
        !found.blocked
                && found.reductions.size () == chosen->second.reductions.size ()
            ? how_parallel (chosen->second)
            : "once it is distributed or interchanged, "
                  + how_parallel (chosen->second) + ", in whole or in part"
      };
    if (!found.blocked && found.reductions.empty ())
      return { loop.where, true,
               how_parallel (found) + ", though one work-item runs them all" };
    std::optional<obstacle> blocked
        = found.blocked ? found.blocked
                        : find_order_obstacle (loop, found, outside);
    return { loop.where, false,
             blocked ? blocked->reason : found.reductions[0].reason };
  }

  /* A function's loop is here once for each call.  */
  void
  add (const statement &loop, const surroundings &outside)
  {
    remark added = remark_on (loop, outside);
    if (!m_all && !added.is_error)
      return;
    if (const char *function = loop.where.library_function)
      added.text = "in '" + std::string (function) + "', " + added.text;
    auto [known, is_new]
        = m_indexes.try_emplace (loop.where.location, remarks.size ());
    if (is_new)
      remarks.push_back (added);
    else if (added.is_error)
      remarks[known->second] = added;
  }

  const std::map<uint64_t, verdict> &m_parallel;
  bool m_all;
  std::map<uint64_t, size_t> m_indexes;
};

}

std::vector<remark>
remark_on_loops (const statements &body,
                 const std::map<uint64_t, verdict> &parallel, bool all)
{
  commentator speaker (parallel, all);
  speaker.visit (body, {}, 0);
  return speaker.remarks;
}

}

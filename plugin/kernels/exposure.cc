/* Rearranging nests so that more of their loops are parallel.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/exposure.h"

#include "kernels/restructure.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

constexpr int64_t shortest_worthwhile_loop = 8;

/* What a rearrangement may do.  */
struct freedom
{
  /* Only the host can allocate arrays for scalars.  */
  bool on_host;
  bool with_reductions;
};

/* LOOP, or an interchange of it, if that is parallel.  */
std::optional<statement>
parallel_form (const statement &loop, const surroundings &outside,
               freedom allowed)
{
  verdict direct = analyze (loop, outside);
  if (direct.is_independent ())
    return loop;
  for (const statement &swapped : interchanges (loop, outside))
    if (verdict found = analyze (swapped, outside);
        found.is_independent () && !is_short (swapped))
      return swapped;
  if (!direct.blocked && allowed.with_reductions)
    return loop;
  return {};
}

std::vector<size_t>
legal_starts (const std::vector<cut> &cuts, bool with_crossings)
{
  std::vector<size_t> starts = { 0 };
  for (size_t i = 1; i < cuts.size (); i++)
    if (cuts[i].legal && (with_crossings || cuts[i].crossing.empty ()))
      starts.push_back (i);
  return starts;
}

/* The loops among PIECES, without the allocations before them.  */
statement *
first_loop (statements &pieces)
{
  return &*std::find_if (
      pieces.begin (), pieces.end (),
      [] (const statement &each) { return each.is_loop (); });
}

/* How many statements of a loop's body have become parallel, and as what.  */
struct outcome
{
  statements code;
  bool some = false;
  bool all = false;
};

/* Distribute LOOP at those of STARTS that part what is parallel from what is
   not, or from what is parallel in another way.  */
outcome
distribute_usefully (const statement &loop, const surroundings &outside,
                     const std::vector<cut> &cuts,
                     const std::vector<size_t> &starts, freedom allowed)
{
  enum
  {
    sequential,
    independent,
    otherwise_parallel
  };
  statements finest = distribute (loop, cuts, starts);
  const statement *piece = first_loop (finest);
  std::vector<size_t> useful;
  int previous = otherwise_parallel;
  for (size_t start : starts)
    {
      int kind = analyze (*piece, outside).is_independent () ? independent
                 : parallel_form (*piece, outside, allowed) ? otherwise_parallel
                                                            : sequential;
      bool joins = kind == previous && kind != otherwise_parallel;
      if (joins && kind == independent)
        {
          /* Two independent loops may not stay independent once joined, as one
             may need the other's earlier iterations.  */
          size_t end = piece == &finest.back ()
                           ? cuts.size ()
                           : starts[piece - first_loop (finest) + 1];
          statements both (loop.body.data () + useful.back (),
                           loop.body.data () + end);
          joins = analyze (with_body (loop, both), outside).is_independent ();
        }
      if (!joins)
        useful.push_back (start);
      previous = kind;
      piece++;
    }

  outcome result{ distribute (loop, cuts, useful), false, true };
  for (statement &each : result.code)
    if (std::optional<statement> better
        = each.is_loop () ? parallel_form (each, outside, allowed)
                          : std::nullopt)
      {
        /* An array of scalars costs more than a flat loop can gain.  */
        result.some |= result.code[0].is_loop () || contains_loop (each.body);
        each = *better;
      }
    else
      result.all &= !each.is_loop ();
  return result;
}

/* LOOP with the loops inside it distributed as far as they can be.  */
statement
split_inner_loops (const statement &loop, const surroundings &outside,
                   assumptions &assumed)
{
  statements body;
  std::vector<surroundings> points = outside.inside (loop).of_each (loop.body);
  for (size_t i = 0; i < loop.body.size (); i++)
    if (const statement &each = loop.body[i];
        each.is (action::count) && !find_escape (each.body))
      {
        statement inner = split_inner_loops (each, points[i], assumed);
        std::vector<cut> cuts = find_cuts (inner, points[i], assumed);
        append (body, distribute (inner, cuts, legal_starts (cuts, false)));
      }
    else
      body.push_back (each);
  return with_body (loop, body);
}

outcome
expose (const statement &loop, const surroundings &outside, freedom allowed,
        assumptions &assumed)
{
  if (!loop.is (action::count) || find_escape (loop.body))
    return {};
  outcome best;
  assumptions needed_by_best;
  /* The gentlest way that works is taken.  */
  for (bool splits_inner : { false, true })
    {
      assumptions needed;
      statement nest
          = splits_inner ? split_inner_loops (loop, outside, needed) : loop;
      std::vector<cut> cuts = find_cuts (nest, outside, needed);
      for (bool with_crossings : { false, true })
        if (!best.all && (!with_crossings || allowed.on_host))
          if (outcome found = distribute_usefully (
                  nest, outside, cuts, legal_starts (cuts, with_crossings),
                  allowed);
              found.some && (found.all || !best.some))
            {
              best = found;
              needed_by_best = needed;
            }
      if (best.all)
        break;
    }
  assumed.add (needed_by_best);
  return best;
}

bool
is_wide (const statement &each, const surroundings &outside)
{
  return each.is (action::count) && !is_short (each)
         && analyze (each, outside).is_independent ();
}

/* Where to cut BODY so that its statement AT, a loop, has nothing beside it but
   scalars of its own.  */
void
isolate (const statements &body, size_t at, const std::vector<cut> &cuts,
         bool on_host, std::set<size_t> &starts)
{
  auto is_free = [&] (size_t i) {
    return i == 0 || i == cuts.size ()
           || (cuts[i].legal && cuts[i].crossing.empty ());
  };
  size_t first = at;
  while (!is_free (first))
    first--;
  if (!is_free (at + 1)
      || !ends_in_sole_loop ({ body.data () + first, body.data () + at + 1 }))
    {
      first = at;
      if (!on_host || !cuts[at].legal
          || (at + 1 < cuts.size () && !cuts[at + 1].legal))
        return;
    }
  starts.insert (first);
  if (at + 1 < cuts.size ())
    starts.insert (at + 1);
}

statements
deepen (const statement &loop, const surroundings &outside, bool on_host,
        assumptions &assumed)
{
  assumptions needed;
  statement nest = with_body (loop, {});
  std::vector<size_t> wide_loops;
  std::vector<surroundings> points = outside.inside (loop).of_each (loop.body);
  for (size_t i = 0; i < loop.body.size (); i++)
    {
      const statement &each = loop.body[i];
      statements pieces = { each };
      if (each.is (action::count) && !is_wide (each, points[i]))
        if (outcome found = expose (each, points[i], { false, false }, needed);
            found.some)
          pieces = found.code;
      for (const statement &piece : pieces)
        if (!is_wide (piece, points[i]))
          nest.body.push_back (piece);
        else
          for (const statement &part : deepen (piece, points[i], false, needed))
            {
              wide_loops.push_back (nest.body.size ());
              nest.body.push_back (part);
            }
    }

  std::vector<cut> cuts = find_cuts (nest, outside, needed);
  std::set<size_t> starts;
  for (size_t at : wide_loops)
    isolate (nest.body, at, cuts, on_host, starts);
  if (starts.empty ())
    return { loop };
  starts.insert (0);
  statements result
      = distribute (nest, cuts, { starts.begin (), starts.end () });
  for (const statement &each : result)
    if (each.is_loop () && !analyze (each, outside).is_independent ())
      return { loop };
  assumed.add (needed);
  return result;
}

}

bool
is_short (const statement &loop)
{
  expr trips = trip_count (loop);
  return trips.is (op::constant) && trips->value < shortest_worthwhile_loop;
}

statements
expose_parallelism (const statement &loop, const surroundings &outside,
                    bool wholly, assumptions &assumed)
{
  assumptions needed;
  outcome found = expose (loop, outside, { true, !wholly }, needed);
  if (!found.some || (wholly && !found.all))
    return {};
  assumed.add (needed);
  return found.code;
}

statements
deepen (const statement &loop, const surroundings &outside,
        assumptions &assumed)
{
  return deepen (loop, outside, true, assumed);
}

}

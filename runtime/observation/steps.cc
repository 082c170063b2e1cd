/* Calls, messages and pauses, with what each must follow.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/steps.h"

#include <algorithm>
#include <deque>
#include <tuple>

namespace starpu_gcc::observation
{

namespace
{

std::deque<step> &step_pool = *new std::deque<step>;
std::vector<step *> &spare_steps = *new std::vector<step *>;

/* Few steps have links at any time, so they share the room for them.  */
auto &spare_links = *new std::vector<std::vector<link>>;

}

step_pointer
step_pointer::create (const event &facts)
{
  if (spare_steps.empty ())
    spare_steps.push_back (&step_pool.emplace_back ());
  step *made = new (spare_steps.back ()) step;
  spare_steps.pop_back ();
  made->facts = facts;
  return step_pointer (made);
}

void
step_pointer::recycle (step &unused)
{
  spare_steps.push_back (&unused);
}

void
chain::add_call (const event &call)
{
  duration += call.duration ();
  calls++;
  if (call.duration () > longest_call)
    std::tie (longest_call, longest_task, longest_place, longest_venue)
        = std::tuple (call.duration (), call.task, call.place, call.venue);

  text_id advice = std::exchange (next_advice, 0);
  if (!advice)
    return;
  auto *found
      = std::find_if (blames.begin (), blames.end (), [=] (const blame &each) {
          return each.advice == advice;
        });
  if (found == blames.end ())
    {
      found = std::min_element (
          blames.begin (), blames.end (),
          [] (const blame &a, const blame &b) { return a.time < b.time; });
      *found = { advice, 0 };
    }
  found->time += static_cast<float> (call.duration ());
}

void
step::follow (const step_pointer &earlier, cause why, bool is_data)
{
  if (earlier.get () == this)
    return;
  /* Two calls have one link, with the cause that is hardest to remove.  */
  if (number && earlier->last_follower == number)
    {
      if (cause &kept = links[earlier->followers_link].why;
          why.kind < kept.kind)
        kept = why;
      return;
    }
  if (is_data && number)
    {
      earlier->last_follower = number;
      earlier->followers_link = links.size ();
    }
  if (links.empty () && !spare_links.empty ())
    {
      links.swap (spare_links.back ());
      spare_links.pop_back ();
    }
  links.push_back ({ earlier, why, is_data });
}

void
step::drop_links ()
{
  if (links.empty ())
    return;
  links.clear ();
  spare_links.emplace_back ().swap (links);
}

bool
step::can_settle () const
{
  return has_ended.load (std::memory_order_acquire)
         && std::all_of (links.begin (), links.end (), [] (const link &each) {
              return each.earlier->is_settled;
            });
}

void
step::settle (chains &longest_so_far)
{
  auto consider = [this] (const chains &earlier, cause why) {
    auto own_kind = static_cast<size_t> (why.kind);
    for (size_t kind = own_kind; kind < link_kinds; kind++)
      if (chain &kept = longest.by_kind[kind];
          earlier.by_kind[kind].duration > kept.duration)
        {
          kept = earlier.by_kind[kind];
          if (kind == own_kind && why.advice)
            kept.next_advice = why.advice;
        }
  };
  for (const link &each : links)
    {
      consider (each.earlier->longest, each.why);
      /* A message that is asked for early has to wait for its value.  */
      if (facts.kind == event_kind::message)
        facts.start
            = std::clamp (each.earlier->facts.end, facts.start, facts.end);
    }
  if (follows_all)
    consider (longest_so_far, { advice, link_kind::wait });
  is_settled = true;
  if (facts.kind != event_kind::call)
    return;

  for (size_t kind = 0; kind < link_kinds; kind++)
    {
      chain &own = longest.by_kind[kind];
      own.add_call (facts);
      if (own.duration > longest_so_far.by_kind[kind].duration)
        longest_so_far.by_kind[kind] = own;
    }
}

}

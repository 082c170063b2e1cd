/* Calls, messages and pauses, with what each must follow.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/steps.h"

#include <algorithm>
#include <deque>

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
step::follow (const step_pointer &earlier, text_id cause, bool is_data)
{
  if (earlier.get () == this || (number && earlier->last_follower == number))
    return;
  if (is_data)
    earlier->last_follower = number;
  if (links.empty () && !spare_links.empty ())
    {
      links.swap (spare_links.back ());
      spare_links.pop_back ();
    }
  links.push_back ({ earlier, cause, is_data });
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
step::settle (chain &longest_so_far)
{
  text_id cause = 0;
  for (const link &each : links)
    {
      if (each.earlier->longest.duration > longest.duration)
        std::tie (longest, cause)
            = std::pair (each.earlier->longest, each.cause);
      /* A message that is asked for early has to wait for its value.  */
      if (facts.kind == event_kind::message)
        facts.start
            = std::clamp (each.earlier->facts.end, facts.start, facts.end);
    }
  if (follows_all)
    longest = longest_so_far;
  is_settled = true;
  if (facts.kind != event_kind::call)
    return;

  longest.duration += facts.duration ();
  longest.longest_call = std::max (longest.longest_call, facts.duration ());
  longest.calls++;
  /* Boyer and Moore's vote finds a majority without a list.  */
  if (longest.lead == 0)
    longest.cause = cause;
  if (cause)
    longest.lead = longest.cause == cause ? longest.lead + 1 : longest.lead - 1;
  if (longest.duration > longest_so_far.duration)
    longest_so_far = longest;
}

}

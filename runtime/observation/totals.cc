/* The events of a run, added up.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/totals.h"

namespace starpu_gcc::observation
{

tally &
tally::operator+= (const tally &other)
{
  count += other.count;
  time += other.time;
  bytes += other.bytes;
  return *this;
}

tally
task_totals::all_calls () const
{
  tally sum;
  for (const tally &each : venues)
    sum += each;
  return sum;
}

void
run_totals::add (const event &added)
{
  if (added.kind == event_kind::pause)
    return;
  lane_totals &lane
      = (added.is_transfer () ? routes : threads)[{ added.rank, added.lane }];
  if (added.kind == event_kind::worker)
    {
      workers += !lane.is_worker;
      lane.is_worker = true;
      return;
    }

  tally one = { 1, added.is_recursive ? 0 : added.duration (), added.bytes };
  first_start = std::min (first_start, added.start);
  last_end = std::max (last_end, added.end);
  if (added.is_loop ())
    {
      bool is_help = added.kind == event_kind::loop_help;
      loop_totals &loop = loops[added.place];
      is_help ? void (loop.help += one.time) : void (loop.runs += one);
      /* A task's own time includes that of the loops that it reaches.  */
      lane.used.time += is_help || added.venue == in_caller ? one.time : 0;
      work.time += is_help && added.venue != in_caller ? one.time : 0;
      return;
    }
  if (added.kind != event_kind::inner_call || added.is_stolen)
    lane.used += one;
  if (added.is_stolen)
    work.time += one.time;
  if (added.kind == event_kind::call)
    work += one;
  if (added.kind == event_kind::message)
    messages += one;
  if (!added.task)
    return;

  task_totals &task = tasks[{ added.task, added.definition }];
  (added.is_transfer () ? task.transfers : task.venues[added.venue]) += one;
  if (added.kind == event_kind::copy)
    task.copies += one;
  task.inner_calls += added.kind == event_kind::inner_call;
  if (added.fallback
      && (added.venue == STARPU_GCC_CPU || added.venue == in_caller))
    task.fallbacks[added.fallback]++;
}

std::string
run_totals::title (std::pair<text_id, text_id> task) const
{
  auto [name, definition] = task;
  bool is_alone = std::next (tasks.lower_bound ({ name, 0 }))
                  == tasks.lower_bound ({ name + 1, 0 });
  const std::string &place = text_of (definition);
  return text_of (name)
         + (is_alone ? "" : " (" + place.substr (place.rfind ('/') + 1) + ")");
}

}

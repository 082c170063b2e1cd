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

double
loop_totals::cores () const
{
  return 1
         + static_cast<double> (help)
               / static_cast<double> (std::max<moment> (runs.time, 1));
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
  if (added.kind == event_kind::idling)
    {
      idling += added.duration ();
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
      if (is_help && added.venue != in_caller)
        {
          work.time += one.time;
          has_shared_calls = true;
        }
      else if (!is_help && added.venue == in_caller)
        {
          loop.outer_runs += one;
          if (one.time < short_work)
            loop.short_runs += one;
        }
      return;
    }
  if (added.kind != event_kind::inner_call || added.is_stolen)
    lane.used += one;
  if (added.is_stolen)
    work.time += one.time;
  has_shared_calls |= added.is_stolen;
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
  if (added.kind == event_kind::call && one.time < short_work)
    {
      task.short_calls += one;
      task.short_place = added.place;
    }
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

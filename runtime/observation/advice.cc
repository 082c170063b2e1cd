/* What a run's totals suggest that the user change.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/advice.h"

#include "observation/units.h"

#include <algorithm>

namespace starpu_gcc::observation
{

namespace
{

/* Handing a call to another core takes a good part of this.  */
constexpr moment small_call = 5000;

/* Fewer calls than these say little, and cost little.  */
constexpr uint64_t many_calls = 100;
constexpr uint64_t several_calls = 4;

std::string
advise_on_size (const std::string &name, const task_totals &task)
{
  tally all = task.all_calls ();
  auto mean
      = static_cast<moment> (all.time / std::max<uint64_t> (all.count, 1));
  if (all.count - task.inner_calls < many_calls || mean >= small_call)
    return {};
  return "Task '" + name
         + "' is too small to gain much from other cores: " + show_time (mean)
         + " a call. Give each call more work, such as a larger slice; 100 us "
           "is plenty.";
}

std::string
advise_on_transfers (const std::string &name, const task_totals &task)
{
  tally all = task.all_calls ();
  if (task.copies.count < several_calls || task.copies.time <= all.time)
    return {};
  return "Task '" + name + "' spends longer on copies to and from devices ("
         + show_time (task.copies.time) + ") than on its work ("
         + show_time (all.time)
         + "). If its buffers are used again after a 'wait', register them, so "
           "that they stay on the device; otherwise a CPU may be quicker.";
}

std::string
advise_on_messages (const run_totals &totals)
{
  if (totals.messages.count < many_calls
      || 2 * totals.work.time
             >= (totals.last_end - totals.first_start) * totals.workers)
    return {};
  return "The ranks exchanged " + show_count (totals.messages.count, "message")
         + " (" + show_bytes (totals.messages.bytes)
         + "), and their workers were idle for most of the time. Give each "
           "call more work, wait less often, or register the buffers with an "
           "'owner', so that calls run where their inputs are.";
}

/* Tasks that fell back for one reason share a sentence.  */
std::vector<std::string>
explain_fallbacks (const run_totals &totals)
{
  struct group
  {
    std::string names;
    unsigned tasks = 0;
    uint64_t calls = 0;
  };
  std::map<text_id, group> groups;
  for (const auto &[key, task] : totals.tasks)
    for (auto [reason, calls] : task.fallbacks)
      {
        group &same = groups[reason];
        same.names += (same.tasks++ ? ", '" : "'") + totals.title (key) + "'";
        same.calls += calls;
      }

  std::vector<std::string> sentences;
  sentences.reserve (groups.size ());
  for (const auto &[reason, same] : groups)
    sentences.push_back ((same.tasks > 1 ? "Each of the tasks " : "Task ")
                         + same.names + " fell back to the CPU for "
                         + show_count (same.calls, "call")
                         + (same.tasks > 1 ? " in all" : "") + ", because "
                         + text_of (reason) + ".");
  return sentences;
}

std::string
advise_on_chain (const run_totals &totals, const chain &path)
{
  double speed_up = speed_up_bound (totals, path);
  /* One long call, or an interrupted one, is no fault of a dependency.  */
  if (path.calls < several_calls || path.longest_call > path.duration * 3 / 4
      || speed_up >= std::max (1.25, totals.workers / 4.0))
    return {};
  return "A dependency serialises the calls: " + std::to_string (path.calls)
         + " of them must run one after another, because of "
         + text_of (path.cause) + ", so no number of workers gives more than "
         + show_number (speed_up)
         + " times the speed. Make a buffer that is only read 'const', one "
           "that is accumulated into a 'reduction', give each call its own "
           "slice, or wait less often.";
}

}

double
speed_up_bound (const run_totals &totals, const chain &path)
{
  return static_cast<double> (totals.work.time)
         / static_cast<double> (std::max<moment> (path.duration, 1));
}

std::vector<std::string>
give_advice (const run_totals &totals, const run_summary &summary)
{
  std::vector<std::string> advice = explain_fallbacks (totals);
  for (const auto &[key, task] : totals.tasks)
    {
      std::string name = totals.title (key);
      advice.push_back (advise_on_size (name, task));
      advice.push_back (advise_on_transfers (name, task));
    }
  advice.push_back (advise_on_chain (totals, summary.critical_path));
  advice.push_back (advise_on_messages (totals));
  advice.push_back (summary.machine_advice);
  advice.erase (std::remove (advice.begin (), advice.end (), ""),
                advice.end ());
  return advice;
}

}

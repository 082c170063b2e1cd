/* What a run's totals suggest that the user change.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/advice.h"

#include "observation/units.h"

#include <algorithm>

namespace starpu_gcc::observation
{

namespace
{

/* Fewer calls than these say little, and cost little.  */
constexpr uint64_t many_calls = 100;
constexpr uint64_t several_calls = 4;

/* Work of this length is surely worth handing to another core.  */
constexpr moment long_work = 100000;

/* Whether an obstacle that costs so much TIME is worth the user's while.  */
bool
matters (moment time, const run_summary &summary)
{
  return time >= 20 * long_work
         && time >= (summary.host.elapsed - summary.host.overhead) / 10;
}

moment
mean_time (const tally &some)
{
  return some.time / static_cast<moment> (std::max<uint64_t> (some.count, 1));
}

/* Whether the SHORT_ONES among ALL the calls of a task, or the runs of a loop,
   are an obstacle.  Each costs more than the time that is measured for it.  */
bool
is_mostly_short (const tally &short_ones, uint64_t all,
                 const run_summary &summary)
{
  return short_ones.count >= many_calls && short_ones.count > all / 2
         && matters (static_cast<moment> (short_ones.count) * short_work,
                     summary);
}

std::string
advise_on_size (const std::string &name, const task_totals &task,
                const run_summary &summary)
{
  if (!is_mostly_short (task.short_calls,
                        task.all_calls ().count - task.inner_calls, summary))
    return {};
  return text_of (task.short_place) + ": Task '" + name
         + "' is too small to gain much from other cores: "
         + show_time (mean_time (task.short_calls))
         + " a call. Give each call more work, such as a larger slice; "
         + show_time (long_work) + " is plenty.";
}

/* A loop inside a task or another loop need not keep other cores busy.  */
std::string
advise_on_loop (text_id place, const loop_totals &loop,
                const run_totals &totals, const run_summary &summary)
{
  const tally &runs = loop.outer_runs;
  bool is_short = is_mostly_short (loop.short_runs, runs.count, summary);
  if (!is_short
      && (totals.workers < 2 || loop.cores () >= 1.25
          || !matters (runs.time, summary)))
    return {};
  if (is_short || mean_time (runs) < long_work)
    return text_of (place)
           + ": This loop is too short to gain much from other cores: "
           + show_time (mean_time (is_short ? loop.short_runs : runs))
           + " a run. Make a loop around it parallel instead, or give it more "
             "iterations.";
  return text_of (place) + ": This loop ran almost in order, on "
         + show_number (loop.cores ())
         + " cores. Unless other programs had the cores, one iteration has "
           "most of its work. Divide that work among more iterations, or make "
           "a loop inside it parallel.";
}

/* Advise on the longest stretch of sequential host code.  Gaps that are short
   on average are ignored, as they are the runtime's own time between small
   calls.  */
std::string
advise_on_host (const run_summary &summary)
{
  const host_time &host = summary.host;
  if (summary.ranks > 1 || host.gaps.empty ()
      || host.sequential < (host.elapsed - host.overhead) / 3)
    return {};
  const auto &[ends, gap] = *std::max_element (
      host.gaps.begin (), host.gaps.end (),
      [] (auto &a, auto &b) { return a.second.time < b.second.time; });
  if (!matters (gap.time, summary) || mean_time (gap) < 2 * short_work)
    return {};
  auto [from, to] = ends;
  std::string text
      = !from && !to ? "The host runs alone from start to end"
        : !from      ? text_of (to) + ": The host runs alone before this line"
        : !to        ? text_of (from) + ": The host runs alone after this line"
        : from == to
            ? text_of (to) + ": The host runs alone between visits to this line"
            : text_of (to) + ": The host runs alone between " + text_of (from)
                  + " and this line";
  return text + ", for " + show_time (gap.time) + " ("
         + show_share (gap.time, host.elapsed)
         + " of the run). Make that code a task or a parallel loop; a profiler "
           "finds its costly part. A parallel loop counts here too if it is "
           "very short, or if the compiler warned that it runs in order.";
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

/* The advice of PATH's heaviest cause, and of any that is nearly as heavy.  */
std::vector<std::string>
explain_chain (chain path)
{
  std::sort (path.blames.begin (), path.blames.end (),
             [] (auto &a, auto &b) { return a.time > b.time; });
  std::vector<std::string> sentences;
  for (const chain::blame &each : path.blames)
    if (each.advice && each.time >= path.blames[0].time / 2)
      sentences.push_back (text_of (each.advice) + " This holds up "
                           + show_time (static_cast<moment> (each.time))
                           + " of calls.");
  return sentences;
}

/* Why the calls overlap too little to keep the workers busy, if they do.  */
std::vector<std::string>
advise_on_path (const run_totals &totals, const run_summary &summary)
{
  const chains &paths = summary.critical_paths;
  if (!matters (paths.whole ().duration, summary)
      || speed_up_bound (totals, paths.whole ())
             >= std::max (1.5, totals.workers / 2.0))
    return {};

  /* A kind of link is the obstacle only if the path is much shorter without
     it.  */
  const chain &by_memory = paths[link_kind::shared_memory];
  const chain &by_value = paths[link_kind::value];
  if (by_memory.duration < paths.whole ().duration * 2 / 3)
    return explain_chain (paths.whole ());
  if (by_value.duration < by_memory.duration * 2 / 3)
    return explain_chain (by_memory);

  if (!summary.nested_conflicts.empty ())
    return { text_of (std::max_element (
                          summary.nested_conflicts.begin (),
                          summary.nested_conflicts.end (),
                          [] (auto &a, auto &b) { return a.second < b.second; })
                          ->first)
             + " This holds up calls that tasks make." };
  if (by_value.longest_call <= by_value.duration / 2)
    return explain_chain (by_value);
  /* With one worker, there is no telling whether the call would share its
     work.  A device has many cores, however few calls it gets.  */
  if (totals.workers < 2 || by_value.longest_venue == STARPU_GCC_OPENCL
      || by_value.longest_venue == STARPU_GCC_CUDA)
    return {};
  return { text_of (by_value.longest_place) + ": One call of task '"
           + text_of (by_value.longest_task) + "' takes "
           + show_time (by_value.longest_call) + ", which is "
           + show_share (by_value.longest_call, paths.whole ().duration)
           + " of the critical path. Split it into calls on smaller parts, or "
             "put '#pragma starpu parallel' on a loop inside it." };
}

}

moment
total_work (const run_totals &totals, const chain &path)
{
  return std::max (totals.work.time - totals.idling, path.duration);
}

double
speed_up_bound (const run_totals &totals, const chain &path)
{
  return static_cast<double> (total_work (totals, path))
         / static_cast<double> (std::max<moment> (path.duration, 1));
}

std::vector<std::string>
give_advice (const run_totals &totals, const run_summary &summary)
{
  std::vector<std::string> advice = explain_fallbacks (totals);
  for (const auto &[key, task] : totals.tasks)
    {
      std::string name = totals.title (key);
      advice.push_back (advise_on_size (name, task, summary));
      advice.push_back (advise_on_transfers (name, task));
    }
  for (const auto &[place, loop] : totals.loops)
    advice.push_back (advise_on_loop (place, loop, totals, summary));
  for (std::string &each : advise_on_path (totals, summary))
    advice.push_back (std::move (each));
  advice.push_back (advise_on_host (summary));
  advice.push_back (advise_on_messages (totals));
  advice.push_back (summary.machine_advice);
  advice.erase (std::remove (advice.begin (), advice.end (), ""),
                advice.end ());
  return advice;
}

}

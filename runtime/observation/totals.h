/* The events of a run, added up.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_TOTALS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_TOTALS_H

#include "observation/events.h"

#include <map>

namespace starpu_gcc::observation
{

struct tally
{
  uint64_t count = 0;
  moment time = 0;
  uint64_t bytes = 0;

  tally &operator+= (const tally &other);
};

/* Work shorter than this counts as short, because handing it to another core
   takes a good part of its time.  */
constexpr moment short_work = 5000;

struct task_totals
{
  tally venues[venue_count];
  /* The number of these calls that other tasks made.  */
  uint64_t inner_calls = 0;
  /* The short calls among those that the program made, and the place of one of
     them.  */
  tally short_calls;
  text_id short_place = 0;
  tally transfers;
  /* The transfers that are between the host and a device.  */
  tally copies;
  /* For each reason, the calls that it kept on the CPU.  */
  std::map<text_id, uint64_t> fallbacks;

  tally all_calls () const;
};

struct loop_totals
{
  tally runs;
  /* The time that helper threads spent in the loop.  */
  moment help = 0;
  /* The runs that are in no task or other loop, and the short ones among
     them.  */
  tally outer_runs;
  tally short_runs;

  /* How many threads worked on it, on average.  */
  double cores () const;
};

struct lane_totals
{
  tally used;
  bool is_worker = false;
};

struct run_totals
{
  /* By name and definition.  */
  std::map<std::pair<text_id, text_id>, task_totals> tasks;

  /* By their places.  */
  std::map<text_id, loop_totals> loops;
  /* Totals by rank and lane name: THREADS for threads, and ROUTES for
     transfers.  */
  using lane_map = std::map<std::pair<int, text_id>, lane_totals>;
  lane_map threads;
  lane_map routes;

  /* The calls that the program made.  Nested calls are not counted, and add
     time only when another thread took them.  */
  tally work;
  /* The part of that in which tasks only waited for their nested calls.  */
  moment idling = 0;
  tally messages;
  /* Whether other threads took on some of a call's work.  */
  bool has_shared_calls = false;
  unsigned workers = 0;
  moment first_start = INT64_MAX;
  moment last_end = 0;

  void add (const event &added);

  /* A task's name, with its definition if another has the same.  */
  std::string title (std::pair<text_id, text_id> task) const;
};

}

#endif

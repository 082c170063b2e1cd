/* The steps of a run, from their beginning until the outputs have them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_RECORDER_H
#define STARPU_GCC_RUNTIME_OBSERVATION_RECORDER_H

#include "observation/causes.h"
#include "observation/output.h"

#include <mutex>

namespace starpu_gcc::observation
{

class recorder
{
public:
  /* Nothing that takes the runtime's lock may be called while this mutex is
     held.  */
  std::mutex mutex;

  std::vector<std::unique_ptr<output>> outputs;
  dependencies uses{ explain_conflict };
  automatic_waits waits;
  host_time host;
  std::map<text_id, uint64_t> nested_conflicts;

  /* True on ranks other than 0.  They only keep their events in UNSENT, for
     rank 0 to add up.  */
  bool is_remote = false;
  std::vector<event> unsent;

  uint64_t calls_made = 0;

  /* Begin a step.  It lasts at least until it has ended.  */
  const step_pointer &begin (const event &facts);

  /* Add an event that has ended, and follows nothing.  */
  void add (const event &facts);

  /* Pass on the steps that can be settled.  */
  void sweep ();

  /* How many of this rank's calls have not ended.  */
  uint64_t calls_unfinished () const;

  void finish (int ranks, const std::string &machine_advice);

private:
  void pass_on (const step &settled);

  std::vector<step_pointer> m_unsettled;
  size_t m_next_sweep = 0;
  chains m_critical_paths;
};

using records_lock = std::lock_guard<std::mutex>;

}

#endif

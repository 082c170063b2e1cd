/* Observing calls, and the program's waits for them.
   SPDX-License-Identifier: LGPL-2.1-or-later

   These take the recorder's mutex themselves.  */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_CALLS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_CALLS_H

#include "address-map.h"
#include "events.h"
#include "activation.h"

namespace starpu_gcc
{

struct bound_arguments;
struct short_call;

}

namespace starpu_gcc::observation
{

struct step;
class step_pointer;

/* A call is made, and is to run on this rank.  These need the runtime's lock.
 */
step *make_call (const bound_arguments &arguments, site where);
step *make_call (const starpu_gcc_task &task, const short_call &call);

/* One that a task makes, if IS_INNER; else one that is made during exit, or
   that the program gave StarPU itself.  */
step *make_unordered_call (const starpu_gcc_task &task, site where,
                           bool is_inner);

/* CALL cannot run on a device, for REASON.  */
void note_fallback (step &call, std::string_view reason);

/* On the thread that runs CALL.  A device's call ends with its kernels.  */
void start_call (step &call, int target);
void start_on_device (step &call, int target, const bound_arguments &arguments);
void end_call (step &call);

/* What this worker has done so far for its call was to build a program.  */
void note_program_built ();

/* Times a call on a CPU, unless it is null.  */
class cpu_timer
{
public:
  explicit cpu_timer (step *call) : m_call (call)
  {
    if (call)
      start_call (*call, STARPU_GCC_CPU);
  }

  cpu_timer (const cpu_timer &) = delete;
  cpu_timer &operator= (const cpu_timer &) = delete;

  ~cpu_timer ()
  {
    if (m_call)
      end_call (*m_call);
  }

private:
  step *m_call;
};

enum class awaited
{
  writers,
  users,
  /* Whatever has the address next is another object.  */
  last_users
};

/* This thread has waited for the CALLS of RANGE, for WHAT at WHERE.  */
void note_pause (byte_range range, awaited calls, site where, const char *what);

/* The rest need the mutex.  */

/* Name the workers of a StarPU that has just started.  */
void survey_lanes ();

/* What an event says of a task.  */
event describe_task (const starpu_gcc_task &task);

/* Record a call that any rank may run.  If IS_OURS, the next make_call gives
   the same step.  */
step_pointer make_shared_call (const bound_arguments &arguments, site where,
                               bool is_ours);

}

#endif

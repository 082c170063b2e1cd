/* Choosing where a call runs, from the history of its task.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PLACEMENT_PLACEMENT_H
#define STARPU_GCC_RUNTIME_PLACEMENT_PLACEMENT_H

#include "devices/device-set.h"
#include "placement/history.h"

namespace starpu_gcc
{

class placement;

/* What StarPU passes to a thunk for our calls.  Values that a program packs
   itself start with their count instead of the mark.  */
struct placed_call
{
  static constexpr int our_mark = -1;
  int mark = our_mark;
  call_places places;
  linked_task *task = nullptr;
  /* Both are null if no scheduling choice depends on the call's duration.  */
  const placement *placer = nullptr;
  size_history *history = nullptr;
  /* Pointers into HISTORY, or null: the timing that the call's duration is
     added to, and the counts to decrement when it ends.  */
  timing *timed = nullptr;
  int *trials = nullptr;
  int *running = nullptr;
  /* If not 0, a lower bound in microseconds on the call's time on CPUs.  A GPU
     is then tried first, and the CPUs only if they would win with that
     time.  */
  double least_cpu_time = 0;
  /* The timer of a call on a device that has its own clock, and whether its
     time includes building a kernel.  */
  std::unique_ptr<device_timer> timer;
  bool is_cold = false;

  /* The call that StarPU's ARGUMENT for a task is, or null.  */
  static placed_call *
  from (void *argument)
  {
    return argument && *static_cast<int *> (argument) == our_mark
               ? static_cast<placed_call *> (argument)
               : nullptr;
  }
};

/* The model of every task's codelet, which reads the histories.  */
starpu_perfmodel &history_model ();

class placement
{
public:
  /* StarPU has started with DEVICES, or is about to stop.  */
  void begin (device_set &devices);
  void end ();

  /* Whether the scheduler looks at the durations of TASK.  */
  bool uses_history (const linked_task &task) const;

  /* Give PLACED, which is CALL, its history.  These need the runtime's lock. */
  void find_history (placed_call &placed, const footprint &call);

  struct worker_kind
  {
    int target;
    /* A hash of the device's model, which is the same for identical devices and
       in every run.  */
    uint64_t device;
  };

  /* By the workers' numbers.  */
  std::vector<worker_kind> kinds;

  /* What STARPU_CALIBRATE asks for.  */
  enum
  {
    by_default,
    only_if_needed,
    always
  } calibrating
      = by_default;

private:
  history_store m_histories;
  /* Whether the scheduler uses the histories of tasks with several
     implementations for one target, and whether it uses those of all tasks.  */
  bool m_weighs_rivals = false;
  bool m_weighs_all = false;
};

/* The call that TASK runs, if it has a history.  */
placed_call *modelled_call (const starpu_task &task);

/* How long such a call will take on WORKER; not a number until that is
   calibrated.  */
double expected_microseconds (const placed_call &subject, int worker);

/* Reserve SUBJECT as a calibration trial on WORKER, if its kind of device needs
   more trials.  If this returns true, the caller must send the call there.  */
bool reserve_trial (placed_call &subject, int worker);

/* Choose what the calling worker runs TASK with.  */
void choose_implementation (starpu_task &task);

/* On a worker: IMPLEMENTATION is about to run CURRENT, on a CPU or on
   the device DRIVER.  */
void note_placed_start (placed_call &current,
                        const starpu_gcc_implementation &implementation,
                        device *driver);

/* On a device's worker: all the work of QUEUED is in its queue.  */
void note_placed_queued (placed_call &queued);

/* In StarPU's callback: ENDED has run, and so have its kernels.  */
void note_placed_end (placed_call &ended);

/* On a worker: the CPU implementation that is known to be fastest for calls
   like CURRENT, or null while some are still to be tried.  */
const starpu_gcc_implementation *
fastest_cpu_implementation (placed_call &current);

}

#endif

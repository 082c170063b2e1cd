/* Collecting short calls, to hand them to StarPU many at a time.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Calls join the open batch until it is closed: when it is full, when
   something waits for it, or when workers have nothing else.  Batches run
   in order, on the user's own memory, and use no handles.  Unless it says
   otherwise, everything here needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_BATCHES_H
#define STARPU_GCC_RUNTIME_BATCHES_H

#include "activity.h"
#include "short-call.h"

namespace starpu_gcc
{

/* In nanoseconds: what putting CALLS with BUFFERS in all in a batch costs,
   beyond running them in their caller.  */
constexpr float
cost_of_batching (size_t calls, size_t buffers)
{
  return static_cast<float> (static_cast<int64_t> (120 * calls + 90 * buffers));
}

/* StarPU has started.  ERRATIC is for tests: batches close at random, and their
 * calls are expected to take any time.  */
void prepare_batches (bool erratic);

/* It has stopped, perhaps with batches unfinished.  */
void abandon_batches ();

/* Whether any batch is unfinished.  */
bool any_batch ();

/* Whether nothing else is.  */
bool nothing_but_batches_pending ();

/* Whether one of them waits for a call that went to StarPU by itself.  */
bool batches_are_held_up ();

/* Whether a use of RANGE must follow a call in one of them.  */
bool conflicts_with_batches (byte_range range, bool writes);

/* Put ADDED, a call of TASK, in the open batch.  UNREADY says that it must
   follow a call that went to StarPU by itself.  */
void add_to_batch (const starpu_gcc_task &task, const short_call &added,
                   bool unready);

/* Let no more calls join those so far.  */
void close_batch ();

/* Wait until few batches are unfinished, or none, unless they are held up. LOCK
 * is released meanwhile, and this thread may run calls.  */
void limit_batches (runtime_lock &lock);
void drain_batches (runtime_lock &lock);

/* Append to LIST a batch that ends after all the calls that use RANGE.  */
void collect_batches (byte_range range, std::vector<ticket> &list);

/* Make the next task on the segments of RANGE follow the closed batches that it
   conflicts with.  */
void order_after_batches (byte_range range, bool writes);

/* For how long calls had better run in their callers, because batches have not
   paid.  It is told once.  */
float take_serial_advice ();

/* From a worker, with no lock: a task has ended, which batches may be held up
   by; or the worker is idle, and could run the open batch.  */
void resume_batches ();
void tend_batches ();

}

#endif

/* A call that has been deferred, from then until it ends.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_API_CALL_H
#define STARPU_GCC_RUNTIME_API_CALL_H

#include "devices/faults.h"
#include "devices/staging.h"
#include "placement/placement.h"
#include "tasks/results.h"

namespace starpu_gcc
{

/* What the caller has said about a call.  */
struct call_options
{
  const char *file = nullptr;
  int line = 0;
  bool in_task = false;
  starpu_gcc_relay *relay = nullptr;
  int priority = STARPU_DEFAULT_PRIO;
  int target = STARPU_GCC_ANY_TARGET;
  /* The wrapper that may return before its result is ready, or null.  See
     starpu_gcc_expect_result.  */
  void (*expected) () = nullptr;
  /* The number of entries of `passed_locals' that belong to this call.  */
  int local_count = 0;

  bool
  expects_result (const starpu_gcc_task &task) const
  {
    return expected && expected == task.wrapper;
  }

  /* Fill in the locals of MADE.  */
  void list_locals (footprint &made) const;
};

inline thread_local passed_local passed_locals[4];

/* The delivery of a result.  It runs once the call, and all earlier users of
   the destination, have finished.  */
struct result_node final : node
{
  bool start () override;

  caller *owner = nullptr;
  uint64_t call_order = 0;
  surroundings of_caller{};
  result_storage result;
  delivery destination;
};

class call;

/* What is kept for a call while it is a task of StarPU's.  */
struct starpu_call : placed_call
{
  call *owner = nullptr;
  int priority = STARPU_DEFAULT_PRIO;
  /* It has no handles if the graph alone orders the call.  */
  handle_binding binding;
  std::vector<scratch_memory> scratch;
  std::optional<queued_call> queued;
};

/* A deferred call.  The `owner' that it inherits from `job' is the `caller'
   that made it.  */
class call final : public node, public job
{
public:
  /* Mark the call as one that StarPU will run, and return its new record.  */
  starpu_call &give_to_starpu ();

  /* Submit that task, which follows GATE unless that is null.  */
  void insert (starpu_task *gate);

  /* Run the call on this thread with the implementation CHOSEN, which may use
     up to THREADS threads of OpenMP or BLAS.  Return the time taken.  */
  float run_on_cpu (const starpu_gcc_implementation &chosen, int threads);
  void run_on_device (const starpu_gcc_implementation &chosen,
                      void *interfaces[]);

  bool start () override;
  void run () override;

  const starpu_gcc_task *definition = nullptr;
  starpu_gcc_relay *relay = nullptr;
  /* The implementation for the executor to run, or null if the call is not
     known to be short.  */
  const starpu_gcc_implementation *implementation = nullptr;
  /* The estimate that the call's time on a CPU is added to.  */
  duration_estimate *estimate = nullptr;
  observation::step *observed = nullptr;
  std::unique_ptr<kept_objects> objects;
  std::unique_ptr<starpu_call> in_starpu;
  /* True if the call was submitted to StarPU when it was made, rather than when
     it became ready.  */
  bool is_inserted_early = false;
  /* Whether it was still pending when an earlier call's exception was
     rethrown.  */
  std::atomic<bool> is_cancelled{ false };
  surroundings of_caller{};
  argument_copy arguments;
  /* Its caller's thread-locals that it reads.  */
  access_list thread_locals;
  /* If its task has native code, the sizes of its buffers.  */
  std::vector<int64_t> native_sizes;

private:
  bool is_known_short ();
  bool is_dropped ();
};

/* Keep FAILED, of the call with some ORDER, in BOX for a wait to rethrow.  */
void keep_failure (failure failed, earliest_failure &box, uint64_t order);

/* Run IMPLEMENTATION as a task that the program has inserted itself, with the
   handles' INTERFACES and the VALUES that STARPU_VALUE packed.  */
void run_direct_call (const starpu_gcc_implementation &implementation,
                      void *interfaces[], const void *values);

/* Queue IMPLEMENTATION's work on the calling worker's device.  The rest are as
   for `staging'.  The result is what the host's code threw.  */
failure run_staged (const starpu_gcc_implementation &implementation,
                    void *packed, const handle_binding &binding,
                    void *interfaces[], std::vector<scratch_memory> &scratch,
                    site where, starpu_gcc_relay *relay = nullptr);

}

#endif

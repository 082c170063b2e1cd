/* The tasks that the program's files define, and their codelets.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_TABLE_H
#define STARPU_GCC_RUNTIME_TASKS_TABLE_H

#include "tasks/durations.h"
#include "tasks/targets.h"

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace starpu_gcc
{

/* Parameters that stand in for those that a file describes.  */
struct revised_parameters
{
  std::vector<starpu_gcc_parameter> copies;
  std::vector<const starpu_gcc_parameter *> list;
};

/* A task, with what all its files contribute.  */
struct linked_task
{
  starpu_codelet *codelet = nullptr;
  std::vector<starpu_gcc_task *> definitions;
  /* Kept as long as the task, since pending calls may point to them.  */
  std::list<revised_parameters> revisions;

  /* The targets that it has implementations for, and the first for each.
     Workers read these while a library may be adding to them.  */
  std::atomic<uint32_t> targets{ 0 };
  std::atomic<const starpu_gcc_implementation *> first[STARPU_GCC_TARGET_COUNT]
      = {};
  /* The generated implementation for each target.  These are never in FIRST,
     because a nested call cannot run them.  */
  std::atomic<const starpu_gcc_generated *> generated[STARPU_GCC_TARGET_COUNT]
      = {};

  /* All implementations, in the codelet's order.  */
  std::atomic<const starpu_gcc_implementation *>
      listed[STARPU_GCC_TARGET_COUNT][STARPU_MAXIMPLEMENTATIONS] = {};
  /* True if some target has more than one implementation.  */
  std::atomic<bool> has_rivals{ false };

  /* Whether it has more than one implementation that is not generated, so that
     no file need have seen all its code.  */
  std::atomic<bool> has_other_code{ false };
  /* Whether it has parameters of these kinds.  */
  bool has_object = false;
  bool has_vector = false;
  bool has_constant = false;
  /* Whether an implementation for CPUs has native code.  */
  std::atomic<bool> is_native{ false };
  /* Whether its code may count on being a task of StarPU's.  */
  std::atomic<bool> needs_worker{ false };

  /* The key of the task's history of durations.  It changes whenever the code
     of any implementation does.  */
  std::atomic<uint64_t> identity{ 0 };

  /* The values that size its loops.  Callers read these without a lock, so the
     count is raised once they are in place.  */
  starpu_gcc_integer sizing[8] = {};
  std::atomic<size_t> sizing_count{ 0 };

  duration_estimate durations[128];
  /* The observer's own.  */
  std::shared_ptr<void> observed;

  /* The estimate for a call with PACKED arguments, whose buffers have BYTES in
     all.  The call's size class is the sum of the bit widths of BYTES and of
     its loop sizes.  */
  duration_estimate &
  estimate_for (const void *packed, size_t bytes)
  {
    unsigned size_class = bit_width (bytes);
    for (size_t i = 0, count = sizing_count; i < count; i++)
      size_class += bit_width (magnitude (sizing[i], packed));
    return durations[size_class % std::size (durations)];
  }
};

/* The task that DEFINITION, whose file has been added, is one view of.  */
inline linked_task &
linked (const starpu_gcc_task &definition)
{
  return *static_cast<linked_task *> (definition.state);
}

/* All the program's tasks.  The table has its own lock, since a task may load a
   library that adds to it.  */
class task_table
{
public:
  /* Codelets that have no model are given MODEL.  */
  void add (starpu_gcc_unit &unit, starpu_perfmodel &model);
  void remove (starpu_gcc_unit &unit);

  /* The targets that some task has an implementation for.  Generated ones for
     OpenCL count only WITH_GENERATED_OPENCL.  */
  uint32_t all_targets (bool with_generated_opencl);

  /* The codelet of the task whose function is WRAPPER, or null.  */
  starpu_codelet *codelet_of (void (*wrapper) ());

private:
  std::mutex m_mutex;
  std::unordered_map<starpu_codelet *, linked_task> m_by_codelet;
  std::unordered_map<void (*) (), linked_task *> m_by_wrapper;
};

}

#endif

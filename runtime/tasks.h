/* The tasks that the program's files define, and their codelets.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_H
#define STARPU_GCC_RUNTIME_TASKS_H

#include "durations.h"

#include <atomic>
#include <list>
#include <memory>
#include <starpu-gcc-abi.h>
#include <starpu.h>
#include <vector>

namespace starpu_gcc
{

namespace observation
{
struct task_texts;
}

/* An integer among the packed arguments.  */
struct sizing_value
{
  size_t offset;
  size_t size;
  bool is_signed;
};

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
  /* The generated ones, which are never the first: a task cannot call them.  */
  std::atomic<const starpu_gcc_generated *> generated[STARPU_GCC_TARGET_COUNT]
      = {};

  /* All of them, as the codelet lists them; and whether a target has two.  */
  std::atomic<const starpu_gcc_implementation *>
      listed[STARPU_GCC_TARGET_COUNT][STARPU_MAXIMPLEMENTATIONS] = {};
  std::atomic<bool> has_rivals{ false };

  /* Whether its code may count on being a task of StarPU's.  */
  std::atomic<bool> needs_worker{ false };

  /* What names its history.  This changes with any implementation's code.  */
  std::atomic<uint64_t> identity{ 0 };

  /* The values that size its loops.  Callers read these without a lock, so the
     count is raised once they are in place.  */
  sizing_value sizing[8] = {};
  std::atomic<size_t> sizing_count{ 0 };

  duration_estimate durations[size_classes];
  streak_facts streaks;
  std::shared_ptr<observation::task_texts> observed;
};

/* The targets that some loaded task has an implementation for.  */
uint32_t targets_of_all_tasks ();

/* The task that DEFINITION is one file's view of.  Call this without the
   runtime's lock.  */
inline linked_task &
linked (starpu_gcc_task &definition)
{
  /* Another library's constructor may call it before its own has run.  */
  if (!definition.state)
    starpu_gcc_add_unit (definition.unit);
  return *static_cast<linked_task *> (definition.state);
}

}

#endif

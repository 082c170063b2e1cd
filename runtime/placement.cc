/* Choosing where a call runs, from the history of its task.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "placement.h"

#include "call.h"
#include "tasks.h"

namespace starpu_gcc
{

uint32_t
place_call (call &, linked_task &, uint32_t targets)
{
  return targets;
}

void
note_placed_start (call &, const starpu_gcc_implementation &)
{
}

void
note_placed_end (call &)
{
}

const starpu_gcc_implementation *
fastest_cpu_implementation (call &current)
{
  return current.task->first[STARPU_GCC_CPU];
}

void
begin_placement ()
{
}

void
end_placement ()
{
}

}

/* A call that runs on the user's own memory, with no StarPU task to itself.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_SHORT_CALL_H
#define STARPU_GCC_RUNTIME_SHORT_CALL_H

#include "address-map.h"
#include "durations.h"
#include "operators.h"
#include "task-context.h"

#include <atomic>
#include <vector>

namespace starpu_gcc
{

struct short_buffer
{
  const starpu_gcc_parameter *parameter;
  byte_range range;
  bool writes;
};

/* A reduction's private copy, and where it goes afterwards.  */
struct private_copy
{
  reduction_operator operation;
  void *destination;
  const void *copy;
  size_t count;

  void
  merge () const
  {
    operation.combine (destination, copy, count);
  }
};

/* Enough for any vector instruction that the task's code may use.  */
constexpr size_t private_alignment = 64;

/* A short call's reduction has a private copy only up to this size.  */
constexpr size_t largest_short_reduction = 16384;

/* Make ROOM the private copy of the reduction BUFFER in PACKED.  */
private_copy privatize_in (void *room, const short_buffer &buffer,
                           void *packed);

/* Whether merging private copies may round otherwise than accumulating in
   place.  Every call then has one, so that the bits don't depend on timing.  */
inline bool
reduction_rounds (const starpu_gcc_parameter &parameter)
{
  return parameter.mode == STARPU_GCC_REDUCE
         && (parameter.reduction_number == STARPU_GCC_REAL
             || parameter.reduction_number == STARPU_GCC_COMPLEX);
}

struct short_buffers
{
  const short_buffer *first;
  const short_buffer *last;

  const short_buffer *
  begin () const
  {
    return first;
  }

  const short_buffer *
  end () const
  {
    return last;
  }

  size_t
  size () const
  {
    return last - first;
  }
};

struct short_call
{
  const starpu_gcc_implementation *implementation;
  duration_estimate *estimate;
  float expected;
  void *packed;
  site where;

  /* Those that are neither null nor empty, and the constants.  */
  short_buffers buffers;
  size_t bytes;
  bool has_reduction;
  bool has_object;
  bool has_vector;

  /* Whether its caller is running it, without the runtime's lock.  */
  std::atomic<bool> running{ false };

  /* List the buffers of a call of TASK with PACKED arguments and extents SIZES.
     The result is false if one of them is in error, or is too large a
     reduction. This needs the runtime's lock.  */
  bool find_buffers (const starpu_gcc_task &task, const int64_t *sizes);

private:
  std::vector<short_buffer> m_room;
};

}

#endif

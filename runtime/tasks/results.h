/* Keeping the value that a call returns, and delivering it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_RESULTS_H
#define STARPU_GCC_RUNTIME_TASKS_RESULTS_H

#include "tasks/arguments.h"

namespace starpu_gcc
{

/* Where a result goes.  See starpu_gcc_deliver.  */
struct delivery
{
  byte_range to{};
  unsigned how = 0;
  /* The private variable that holds TO, or no bytes.  */
  byte_range variable{};
  /* For an object: the byte that says that it has been built.  */
  void *mark = nullptr;

  byte_access
  access () const
  {
    return { to, (how & 0xff) <= STARPU_GCC_ASSIGN_RESULT
                     ? STARPU_GCC_WRITE
                     : STARPU_GCC_READ_WRITE };
  }

  void apply (const void *value) const;
};

/* Room for a result, from the end of its call until it is delivered.  */
class result_storage
{
public:
  /* Have the call of TASK with PACKED arguments store its result here, unless
     it builds that in place.  */
  void receive (const starpu_gcc_task &task, void *packed, site where);

  /* Keep a copy of the value that is GIVEN for TO.  */
  void keep (const void *given, const delivery &to);

  void *value = nullptr;

private:
  void reserve (size_t size, size_t alignment, site where);

  alignas (16) char m_small[32];
  aligned_memory m_large{ nullptr, free };
};

}

#endif

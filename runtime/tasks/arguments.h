/* Reading and keeping a call's packed arguments.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_ARGUMENTS_H
#define STARPU_GCC_RUNTIME_TASKS_ARGUMENTS_H

#include "tasks/registrations.h"

#include <cstring>
#include <functional>
#include <memory>

namespace starpu_gcc
{

struct footprint;

/* The pointers in PARAMETER's slot of PACKED: one, or a vector's three.  */
inline char *
get_pointer (const void *packed, const starpu_gcc_parameter &parameter,
             int index = 0)
{
  char *pointer;
  memcpy (&pointer,
          static_cast<const char *> (packed) + parameter.offset
              + parameter.pointer_offset + index * sizeof pointer,
          sizeof pointer);
  return pointer;
}

inline void
set_pointer (void *packed, const starpu_gcc_parameter &parameter,
             const void *pointer, int index = 0)
{
  memcpy (static_cast<char *> (packed) + parameter.offset
              + parameter.pointer_offset + index * sizeof pointer,
          &pointer, sizeof pointer);
}

/* Point the buffer PARAMETER in PACKED at SIZE bytes at ADDRESS.  */
void redirect (void *packed, const starpu_gcc_parameter &parameter,
               uintptr_t address, size_t size);

/* Report an extent among SIZES, of a call of TASK at WHERE, that is negative
   or overflowed.  */
void check_extents (const starpu_gcc_task &task, const int64_t *sizes,
                    site where);

/* Fill in SIZES with how many bytes each parameter of TASK has among BUFFERS,
   and return it.  */
const int64_t *list_sizes (const starpu_gcc_task &task,
                           const access_list &buffers,
                           std::vector<int64_t> &sizes);

/* Memory for SIZE bytes with some ALIGNMENT, which is freed with `free'.  */
using aligned_memory = std::unique_ptr<void, void (*) (void *)>;
aligned_memory allocate_aligned (size_t size, size_t alignment, site where);

/* The class objects of a call, moved out of its caller's temporaries.  */
class kept_objects
{
public:
  /* Move those of the call of TASK at WHERE, and point PACKED at them.  If a
     constructor throws, none is kept.  */
  kept_objects (const starpu_gcc_task &task, void *packed, site where);

private:
  struct object
  {
    aligned_memory memory;
    /* Points into MEMORY, and runs the object's destructor.  It is declared
       last, so that the object is destroyed before its memory is freed.  */
    std::unique_ptr<void, void (*) (void *)> value;
  };

  std::vector<object> m_objects;
};

/* A local variable whose address is argument INDEX of a call.  */
struct passed_local
{
  int index;
  byte_range bytes;
};

/* A deferred call's own copy of its packed arguments, with room for the
   constants that they point to.  */
class argument_copy
{
public:
  /* Copy the packed arguments of CALL, and point CALL at the copy.  Return the
     number of bytes allocated.  */
  size_t take (footprint &call);

  /* Copy each constant and local that CALL reads but does not write, if
     IS_CURRENT holds for it, and remove it from CALL's accesses.  Return the
     number of bytes allocated.  */
  size_t
  keep_inputs (footprint &call,
               const std::function<bool (const byte_access &)> &is_current);

  void *packed = nullptr;

private:
  void keep_constant (const starpu_gcc_parameter &parameter);

  char *m_unused = nullptr;
  alignas (16) char m_small[80];
  std::vector<char> m_large;
  std::vector<aligned_memory> m_locals;
};

}

#endif

/* One call of a task, from its submission to its end.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CALL_H
#define STARPU_GCC_RUNTIME_CALL_H

#include "activity.h"
#include "address-map.h"
#include "durations.h"
#include "placement.h"
#include "surroundings.h"
#include "observation/calls.h"

#include <cstring>
#include <starpu-gcc-abi.h>
#include <starpu.h>

namespace starpu_gcc
{

/* Some bytes of one of a call's handles.  */
struct piece
{
  unsigned handle_index;
  size_t offset;
  size_t size;
};

/* A buffer that is neither null nor empty.  */
struct buffer_argument
{
  const starpu_gcc_parameter *parameter;
  starpu_data_access_mode mode;

  /* Where it is on the host: for a reduction, its private copy.  */
  byte_range range;

  /* The pieces that make it up, in order.  */
  size_t first_piece;
  size_t piece_count;
};

class device;

/* Memory on a device, which is freed when the call has ended.  */
struct scratch_memory
{
  unsigned node;
  uintptr_t address;
  size_t size;

  /* The device that allocated it, or null if StarPU did.  */
  device *allocator;
};

/* What an implementation is run with.  */
struct bound_arguments
{
  const starpu_gcc_task *task = nullptr;
  char *packed = nullptr;
  std::vector<buffer_argument> buffers;
  std::vector<piece> pieces;
  std::vector<scratch_memory> scratch;

  /* Make room for CALLED's packed arguments, then for the constants and objects
     that they point to.  */
  void reset (const starpu_gcc_task &called);

  /* Where the call's own copy of the constant or object PARAMETER goes.  */
  void *room_for (const starpu_gcc_parameter &parameter);

  /* Move the class objects that PACKED points to out of the caller's
     temporaries.  If a constructor throws, none is kept.  */
  void keep_objects ();

  /* Destroy those that are kept.  */
  void destroy_objects ();

private:
  std::vector<char> m_storage;
  char *m_unused = nullptr;
  /* The objects among this many parameters are kept.  */
  size_t m_kept_parameters = 0;
};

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

class call;

/* What StarPU passes to a thunk for our calls.  Values that a program packs
   itself start with their count instead.  */
struct call_link
{
  static constexpr int our_mark = -1;
  int mark = our_mark;
  call *target = nullptr;
};

class call : public pooled_activity<call>
{
public:
  linked_task *task = nullptr;
  bound_arguments arguments;
  call_placement placement;
  /* Where its time on a CPU goes, or null.  */
  duration_estimate *estimate = nullptr;
  std::vector<starpu_data_descr> handles;
  call_link link;
  call_stamp stamp;
  surroundings caller;
  observation::step *observed = nullptr;
  starpu_gcc_insertion insertion{};
};

}

#endif

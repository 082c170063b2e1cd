/* Giving an implementation contiguous buffers, away from the user's memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DEVICES_STAGING_H
#define STARPU_GCC_RUNTIME_DEVICES_STAGING_H

#include "devices/device-set.h"

namespace starpu_gcc
{

/* Memory on a device, which is freed when the call has ended.  */
struct scratch_memory
{
  unsigned node;
  uintptr_t address;
  size_t size;
  /* The device that allocated it, or null if StarPU did.  */
  device *allocator;
};

void free_scratch (std::vector<scratch_memory> &scratch);

/* On a device each segment is an allocation of its own.  A buffer that is not
   simply one of them is gathered into scratch memory, and scattered back.  One
   that is in no segment stays in the user's memory, which the device
   borrows.  */
class staging
{
public:
  /* Point the PACKED arguments of IMPLEMENTATION, called at WHERE, at WORKER's
     memory.  INTERFACES are StarPU's, for BINDING.  What is allocated for this
     call alone goes in SCRATCH.  */
  staging (device_worker &worker,
           const starpu_gcc_implementation &implementation, void *packed,
           const handle_binding &binding, void *interfaces[],
           std::vector<scratch_memory> &scratch, site where);

  /* Queue the copies back, after the implementation's own work.  */
  void scatter ();

private:
  /* A buffer in scratch memory, with the uses of all that share it.  */
  struct gathered
  {
    const bound_buffer *buffer;
    uintptr_t address;
    bool is_read;
    bool is_written;
  };

  device_address locate (const piece &part) const;
  gathered &gather (const bound_buffer &buffer, const char *task,
                    std::vector<scratch_memory> &scratch, site where);
  uintptr_t borrow (const bound_buffer &buffer, const handle_binding &binding,
                    std::vector<scratch_memory> &scratch, site where);
  void gather_parts (const starpu_gcc_task &task, void *packed,
                     const handle_binding &binding, bool is_generated,
                     std::vector<scratch_memory> &scratch, site where);
  uintptr_t allocate (size_t size, const char *task, const char *parameter,
                      std::vector<scratch_memory> &scratch, site where);
  void *download_constant (const bound_buffer &buffer, site where);
  void copy_pieces (const gathered &copy, bool outwards);

  device_worker &m_worker;
  /* How many blocks of the worker's pool this call has taken.  */
  size_t m_blocks_taken = 0;
  const std::vector<piece> &m_pieces;
  void **m_interfaces;
  std::vector<gathered> m_gathered;
  /* The buffers that are parts of their parameters.  */
  std::vector<bound_buffer> m_parts;
  std::vector<aligned_memory> m_constants;
};

/* With several NUMA nodes StarPU may give a CPU worker replicas of HANDLES, but
   the task is promised the user's pointers.  Copy those that it reads home, or
   AFTERWARDS, those that it wrote from there.  */
void copy_replicas (const handle_list &handles, void *interfaces[],
                    bool afterwards);

}

#endif

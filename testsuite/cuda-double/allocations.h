/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Device memory, and pinned host memory.  Callers hold the lock.  */

#ifndef CUDA_DOUBLE_MEMORY_H
#define CUDA_DOUBLE_MEMORY_H

#include <cstddef>

namespace fake_cuda
{

constexpr size_t device_memory_size = size_t{ 16 } << 30;

/* Whether the SIZE bytes at ADDRESS lie within one device allocation.  */
bool is_device_memory (const void *address, size_t size = 1);

bool is_pinned_memory (const void *address);

size_t pinned_allocations ();

/* Device memory faults, except while an object of this class exists.  */
class device_access
{
public:
  device_access ();
  ~device_access ();
  device_access (const device_access &) = delete;
  device_access &operator= (const device_access &) = delete;
};

} // namespace fake_cuda

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Device memory, and pinned host memory.  Callers hold the lock.  */

#ifndef CUDA_DOUBLE_MEMORY_H
#define CUDA_DOUBLE_MEMORY_H

#include <cstddef>

namespace fake_cuda
{

constexpr size_t device_memory_size = size_t{ 16 } << 30;

/* The device with an allocation that has the SIZE bytes at ADDRESS, or -1.  */
int owner_of (const void *address, size_t size = 1);

inline bool
is_device_memory (const void *address, size_t size = 1)
{
  return owner_of (address, size) >= 0;
}

bool is_pinned_memory (const void *address);

size_t pinned_allocations ();

/* Device memory faults, except while objects of this class exist.  */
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

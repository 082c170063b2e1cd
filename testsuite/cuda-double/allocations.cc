/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "allocations.h"

#include "call.h"
#include "cuda-double.h"
#include "device.h"
#include "ranges.h"
#include "streams.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace fake_cuda;

namespace
{

/* Huge as an integer or a float, so that it shows in any result.  */
constexpr int garbage = 0x7b;

struct memory
{
  ranges devices[CUDA_DOUBLE_MOST_DEVICES];
  ranges pinned;
  ranges registered;
  int accesses = 0;
};

/* An inaccessible page follows each allocation, to catch overruns.  */
size_t
with_guard_page (size_t size)
{
  return size + static_cast<size_t> (sysconf (_SC_PAGESIZE));
}

void
protect (const void *start, size_t size, int protection)
{
  if (mprotect (const_cast<void *> (start), size, protection) != 0)
    misuse ("cannot change the protection of an allocation");
}

void
protect_device_memory (int protection)
{
  for (const ranges &device : the<memory> ().devices)
    for (auto [start, size] : device)
      protect (start, size, protection);
}

ranges &
own_device_memory ()
{
  return the<memory> ().devices[current_device ()];
}

size_t
free_device_memory ()
{
  size_t free = device_memory_size;
  for (auto [start, size] : own_device_memory ())
    free -= size;
  return free;
}

/* Add SIZE bytes of garbage to SET, and set RESULT to their address.  */
cudaError_t
allocate (ranges &set, void *&result, size_t size, int protection)
{
  result = nullptr;
  if (size == 0)
    return cudaSuccess;

  the<cuda_double_counts> ().allocations++;
  void *start = mmap (nullptr, with_guard_page (size), PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return fail (cudaErrorMemoryAllocation);
  /* Changing the protection takes time for each page.  */
  madvise (start, size, MADV_HUGEPAGE);
  protect (start, size, PROT_READ | PROT_WRITE);
  std::memset (start, garbage, size);
  protect (start, size, protection);
  set.emplace (static_cast<char *> (start), size);
  result = start;
  return cudaSuccess;
}

/* Queued work is not waited for, as CUDA does not promise that: if it uses
   the memory, it faults.  */
cudaError_t
deallocate (ranges &set, void *start)
{
  if (!start)
    return cudaSuccess;
  auto found = set.find (static_cast<char *> (start));
  if (found == set.end ())
    return fail (cudaErrorInvalidValue);
  the<cuda_double_counts> ().allocations++;
  munmap (start, with_guard_page (found->second));
  set.erase (found);
  return cudaSuccess;
}

} // namespace

int
fake_cuda::owner_of (const void *address, size_t size)
{
  for (int device = 0; device < CUDA_DOUBLE_MOST_DEVICES; device++)
    if (contains (the<memory> ().devices[device], address, size))
      return device;
  return -1;
}

bool
fake_cuda::is_pinned_memory (const void *address)
{
  return contains (the<memory> ().pinned, address, 1)
         || contains (the<memory> ().registered, address, 1);
}

size_t
fake_cuda::pinned_allocations ()
{
  return the<memory> ().pinned.size ();
}

device_access::device_access ()
{
  if (the<memory> ().accesses++ == 0)
    protect_device_memory (PROT_READ | PROT_WRITE);
}

device_access::~device_access ()
{
  if (--the<memory> ().accesses == 0)
    protect_device_memory (PROT_NONE);
}

cudaError_t
cudaMalloc (void **devPtr, size_t size)
{
  auto guard = lock ();
  if (cudaError_t status = status_of (current_device ()))
    return status;
  if (size > free_device_memory ())
    return fail (cudaErrorMemoryAllocation);
  return allocate (own_device_memory (), *devPtr, size, PROT_NONE);
}

cudaError_t
cudaFree (void *devPtr)
{
  auto guard = lock ();
  int owner = owner_of (devPtr);
  return deallocate (
      owner < 0 ? own_device_memory () : the<memory> ().devices[owner], devPtr);
}

cudaError_t
cudaMemGetInfo (size_t *free, size_t *total)
{
  auto guard = lock ();
  *free = free_device_memory ();
  *total = device_memory_size;
  return cudaSuccess;
}

cudaError_t
cudaHostAlloc (void **pHost, size_t size, unsigned /* flags */)
{
  auto guard = lock ();
  return allocate (the<memory> ().pinned, *pHost, size, PROT_READ | PROT_WRITE);
}

cudaError_t
cudaFreeHost (void *ptr)
{
  auto guard = lock ();
  return deallocate (the<memory> ().pinned, ptr);
}

cudaError_t
cudaHostRegister (void *ptr, size_t size, unsigned /* flags */)
{
  auto guard = lock ();
  auto &all = the<memory> ();
  if (!ptr || size == 0 || is_device_memory (ptr))
    return fail (cudaErrorInvalidValue);
  if (overlaps (all.registered, ptr, size) || overlaps (all.pinned, ptr, size))
    return fail (cudaErrorHostMemoryAlreadyRegistered);
  the<cuda_double_counts> ().allocations++;
  all.registered.emplace (static_cast<char *> (ptr), size);
  return cudaSuccess;
}

cudaError_t
cudaHostUnregister (void *ptr)
{
  auto guard = lock ();
  if (the<memory> ().registered.erase (static_cast<char *> (ptr)) == 0)
    return fail (cudaErrorHostMemoryNotRegistered);
  return cudaSuccess;
}

cudaError_t
cudaPointerGetAttributes (cudaPointerAttributes *attributes, const void *ptr)
{
  auto guard = lock ();
  *attributes = {};
  attributes->device = owner_of (ptr);
  attributes->type = is_device_memory (ptr)   ? cudaMemoryTypeDevice
                     : is_pinned_memory (ptr) ? cudaMemoryTypeHost
                                              : cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

/* A reset frees pinned host memory too, as the real one does.  */
cudaError_t
cudaDeviceReset ()
{
  auto guard = lock ();
  the<cuda_double_counts> ().resets++;
  finish_streams_of (current_device ());
  auto &all = the<memory> ();
  for (ranges *set : { &own_device_memory (), &all.pinned })
    while (!set->empty ())
      deallocate (*set, const_cast<char *> (set->begin ()->first));
  all.registered.clear ();
  return cudaSuccess;
}

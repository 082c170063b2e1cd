/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "allocations.h"

#include "call.h"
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
  ranges device;
  ranges pinned;
  ranges registered;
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
  for (auto [start, size] : the<memory> ().device)
    protect (start, size, protection);
}

size_t
free_device_memory ()
{
  size_t free = device_memory_size;
  for (auto [start, size] : the<memory> ().device)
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
  munmap (start, with_guard_page (found->second));
  set.erase (found);
  return cudaSuccess;
}

} // namespace

bool
fake_cuda::is_device_memory (const void *address, size_t size)
{
  return contains (the<memory> ().device, address, size);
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
  protect_device_memory (PROT_READ | PROT_WRITE);
}

device_access::~device_access () { protect_device_memory (PROT_NONE); }

cudaError_t
cudaMalloc (void **devPtr, size_t size)
{
  auto guard = lock ();
  if (size > free_device_memory ())
    return fail (cudaErrorMemoryAllocation);
  return allocate (the<memory> ().device, *devPtr, size, PROT_NONE);
}

cudaError_t
cudaFree (void *devPtr)
{
  auto guard = lock ();
  return deallocate (the<memory> ().device, devPtr);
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
  if (!ptr || size == 0 || overlaps (all.device, ptr, size))
    return fail (cudaErrorInvalidValue);
  if (overlaps (all.registered, ptr, size) || overlaps (all.pinned, ptr, size))
    return fail (cudaErrorHostMemoryAlreadyRegistered);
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

/* A reset frees pinned host memory too, as the real one does.  */
cudaError_t
cudaDeviceReset ()
{
  auto guard = lock ();
  finish_all_streams ();
  auto &all = the<memory> ();
  for (ranges *set : { &all.device, &all.pinned })
    while (!set->empty ())
      deallocate (*set, const_cast<char *> (set->begin ()->first));
  all.registered.clear ();
  return cudaSuccess;
}

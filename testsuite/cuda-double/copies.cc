/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Copies and fills, checked against the allocations and counted.  */

#include "call.h"
#include "cuda-double.h"
#include "allocations.h"
#include "streams.h"

#include <cstring>

using namespace fake_cuda;

namespace
{

cudaMemcpyKind
direction_between (const void *target, const void *source)
{
  if (is_device_memory (source))
    return is_device_memory (target) ? cudaMemcpyDeviceToDevice
                                     : cudaMemcpyDeviceToHost;
  return is_device_memory (target) ? cudaMemcpyHostToDevice
                                   : cudaMemcpyHostToHost;
}

cuda_double_tally &
tally_of (cudaMemcpyKind direction)
{
  auto &counts = the<cuda_double_counts> ();
  switch (direction)
    {
    case cudaMemcpyHostToDevice:
      return counts.to_device;
    case cudaMemcpyDeviceToHost:
      return counts.to_host;
    case cudaMemcpyDeviceToDevice:
      return counts.within_device;
    default:
      return counts.within_host;
    }
}

bool
overruns_allocation (const void *address, size_t size)
{
  return is_device_memory (address) && !is_device_memory (address, size);
}

void
copy_bytes (char *target, const char *source, size_t size)
{
  if (std::less<> () (target, source + size)
      && std::less<> () (source, target + size))
    misuse ("a copy's source and target overlap");
  std::memcpy (target, source, size);
}

/* Turn the call that returned QUEUED into its synchronous form.  */
cudaError_t
finish_default_stream (cudaError_t queued)
{
  return queued == cudaSuccess ? cudaStreamSynchronize (nullptr) : queued;
}

} // namespace

cudaError_t
cudaMemcpy2DAsync (void *dst, size_t dpitch, const void *src, size_t spitch,
                   size_t width, size_t height, cudaMemcpyKind kind,
                   cudaStream_t stream)
{
  auto guard = lock ();
  if (width == 0 || height == 0)
    return cudaSuccess;

  cudaMemcpyKind direction = direction_between (dst, src);
  if (kind != cudaMemcpyDefault && kind != direction)
    misuse ("a copy's direction does not match its pointers");
  if (!dst || !src || width > dpitch || width > spitch
      || overruns_allocation (dst, (height - 1) * dpitch + width)
      || overruns_allocation (src, (height - 1) * spitch + width))
    return fail (cudaErrorInvalidValue);

  auto count = [=] (cuda_double_tally &tally) {
    tally.copies++;
    tally.bytes += width * height;
  };
  auto &counts = the<cuda_double_counts> ();
  count (direction == cudaMemcpyDeviceToDevice
                 && owner_of (dst) != owner_of (src)
             ? counts.between_devices
             : tally_of (direction));
  if ((direction == cudaMemcpyHostToDevice && !is_pinned_memory (src))
      || (direction == cudaMemcpyDeviceToHost && !is_pinned_memory (dst)))
    count (counts.pageable);
  return enqueue (stream, [=] {
    for (size_t row = 0; row < height; row++)
      copy_bytes (static_cast<char *> (dst) + row * dpitch,
                  static_cast<const char *> (src) + row * spitch, width);
  });
}

cudaError_t
cudaMemcpy2D (void *dst, size_t dpitch, const void *src, size_t spitch,
              size_t width, size_t height, cudaMemcpyKind kind)
{
  return finish_default_stream (cudaMemcpy2DAsync (
      dst, dpitch, src, spitch, width, height, kind, nullptr));
}

cudaError_t
cudaMemcpyAsync (void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                 cudaStream_t stream)
{
  return cudaMemcpy2DAsync (dst, count, src, count, count, 1, kind, stream);
}

cudaError_t
cudaMemcpy (void *dst, const void *src, size_t count, cudaMemcpyKind kind)
{
  return finish_default_stream (
      cudaMemcpyAsync (dst, src, count, kind, nullptr));
}

cudaError_t
cudaMemcpyPeerAsync (void *dst, int dstDevice, const void *src, int srcDevice,
                     size_t count, cudaStream_t stream)
{
  auto guard = lock ();
  if (count > 0 && (owner_of (dst) != dstDevice || owner_of (src) != srcDevice))
    misuse ("a copy's devices do not match its pointers");
  return cudaMemcpyAsync (dst, src, count, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t
cudaMemcpyPeer (void *dst, int dstDevice, const void *src, int srcDevice,
                size_t count)
{
  return finish_default_stream (
      cudaMemcpyPeerAsync (dst, dstDevice, src, srcDevice, count, nullptr));
}

cudaError_t
cudaMemsetAsync (void *devPtr, int value, size_t count, cudaStream_t stream)
{
  auto guard = lock ();
  if (count == 0)
    return cudaSuccess;
  if (!is_device_memory (devPtr, count))
    return fail (cudaErrorInvalidValue);
  return enqueue (stream, [=] { std::memset (devPtr, value, count); });
}

/* The real one does not wait either.  */
cudaError_t
cudaMemset (void *devPtr, int value, size_t count)
{
  return cudaMemsetAsync (devPtr, value, count, nullptr);
}

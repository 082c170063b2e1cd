/* Copying between ordinary memory and CUDA devices, by way of pinned memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/bounce-buffers.h"

#include "devices/faults.h"

#include <starpu.h>

#ifdef STARPU_USE_CUDA

#include <cstring>
#include <mutex>

namespace starpu_gcc
{

namespace
{

/* Smaller copies are made directly, as they take less time than setting up a
   bounce.  */
constexpr size_t least_bounced_bytes = size_t{ 256 } << 10;
/* Large enough that sending a chunk over the bus takes several times the
   latency of a CUDA host function.  */
constexpr size_t chunk_bytes = size_t{ 8 } << 20;
/* What one core copies at a time.  */
constexpr size_t core_copy_bytes = size_t{ 256 } << 10;

executor *copying_cores;
const starpu_data_copy_methods *plain_copy_methods;

struct host_copy
{
  char *to;
  const char *from;
  size_t size;
};

/* CUDA calls this on a thread of its own, in the order of a stream.  */
void
copy_on_cores (void *argument)
{
  std::unique_ptr<host_copy> copy (static_cast<host_copy *> (argument));
  copying_cores->parallel_for (
      (copy->size + core_copy_bytes - 1) / core_copy_bytes, [&] (size_t part) {
        size_t done = part * core_copy_bytes;
        memcpy (copy->to + done, copy->from + done,
                std::min (core_copy_bytes, copy->size - done));
      });
}

/* The buffers for one direction of one device, which is the current one.  */
class bounce_ring
{
public:
  /* Copy SIZE bytes before STREAM's later work, or at once if that is null.
     The result is false if there is no pinned memory to do it with.  */
  bool
  copy (char *to, const char *from, size_t size, cudaMemcpyKind kind,
        cudaStream_t stream)
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    if (!m_memory && !open ())
      return false;
    size_t first = m_chunks;
    for (size_t done = 0; done < size; done += chunk_bytes)
      queue_chunk (m_chunks++ % buffer_count, to + done, from + done,
                   std::min (chunk_bytes, size - done), kind);
    for (size_t i = first; i < std::min (m_chunks, first + buffer_count); i++)
      if (size_t used = i % buffer_count; stream)
        {
          check_cuda_transfer (cudaEventRecord (m_event, m_streams[used]));
          check_cuda_transfer (cudaStreamWaitEvent (stream, m_event, 0));
        }
      else
        check_cuda_transfer (cudaStreamSynchronize (m_streams[used]));
    return true;
  }

  void
  close ()
  {
    std::lock_guard<std::mutex> guard (m_mutex);
    m_is_refused = false;
    if (!m_memory)
      return;
    for (cudaStream_t each : m_streams)
      cudaStreamDestroy (each);
    cudaEventDestroy (m_event);
    cudaFreeHost (std::exchange (m_memory, nullptr));
  }

private:
  static constexpr size_t buffer_count = 3;

  bool
  open ()
  {
    m_is_refused
        = m_is_refused
          || starpu_get_env_number_default ("STARPU_DISABLE_PINNING", 0) != 0
          || cudaHostAlloc (&m_memory, buffer_count * chunk_bytes,
                            cudaHostAllocDefault)
                 != cudaSuccess;
    if (m_is_refused)
      {
        m_memory = nullptr;
        cudaGetLastError ();
        return false;
      }
    for (cudaStream_t &each : m_streams)
      check_cuda_transfer (
          cudaStreamCreateWithFlags (&each, cudaStreamNonBlocking));
    check_cuda_transfer (
        cudaEventCreateWithFlags (&m_event, cudaEventDisableTiming));
    return true;
  }

  /* Queue the copy of one chunk through buffer INDEX.  The buffer's own stream
     orders it after the buffer's earlier uses.  */
  void
  queue_chunk (size_t index, char *to, const char *from, size_t size,
               cudaMemcpyKind kind)
  {
    char *buffer = static_cast<char *> (m_memory) + index * chunk_bytes;
    cudaStream_t stream = m_streams[index];
    if (kind == cudaMemcpyHostToDevice)
      {
        check_cuda_transfer (cudaLaunchHostFunc (
            stream, copy_on_cores, new host_copy{ buffer, from, size }));
        check_cuda_transfer (cudaMemcpyAsync (to, buffer, size, kind, stream));
      }
    else
      {
        check_cuda_transfer (
            cudaMemcpyAsync (buffer, from, size, kind, stream));
        check_cuda_transfer (cudaLaunchHostFunc (
            stream, copy_on_cores, new host_copy{ to, buffer, size }));
      }
  }

  std::mutex m_mutex;
  void *m_memory = nullptr;
  bool m_is_refused = false;
  cudaStream_t m_streams[buffer_count] = {};
  cudaEvent_t m_event = nullptr;
  size_t m_chunks = 0;
};

/* Indexed by device, and then by whether the copies go to the device.  */
bounce_ring bounce_rings[STARPU_MAXCUDADEVS][2];

bool
is_pageable (const void *address)
{
  cudaPointerAttributes attributes;
  return cudaPointerGetAttributes (&attributes, address) == cudaSuccess
         && attributes.type == cudaMemoryTypeUnregistered;
}

/* Copy between the host's and a device's instance of a vector, on STREAM, or
   at once if that is null.  */
int
copy_vector (void *from, unsigned from_node, void *to, unsigned to_node,
             cudaStream_t stream)
{
  auto address = [] (void *interface) {
    auto *vector = static_cast<starpu_vector_interface *> (interface);
    return reinterpret_cast<char *> (vector->dev_handle + vector->offset);
  };
  size_t size = STARPU_VECTOR_GET_NX (from) * STARPU_VECTOR_GET_ELEMSIZE (from);
  bool is_inward = starpu_node_get_kind (to_node) == STARPU_CUDA_RAM;
  cudaMemcpyKind kind
      = is_inward ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  int device = starpu_memory_node_get_devid (is_inward ? to_node : from_node);
  starpu_interface_data_copy (from_node, to_node, size);
  if (size >= least_bounced_bytes
      && is_pageable (address (is_inward ? from : to))
      && bounce_rings[device][is_inward].copy (address (to), address (from),
                                               size, kind, stream))
    return stream ? -EAGAIN : 0;
  return starpu_cuda_copy_async_sync (address (from), from_node, address (to),
                                      to_node, size, stream, kind);
}

/* StarPU calls this for any copy that has no method of its own.  */
int
copy_any_vector (void *from, unsigned from_node, void *to, unsigned to_node,
                 void *channel)
{
  auto goes = [=] (starpu_node_kind source, starpu_node_kind target) {
    return starpu_node_get_kind (from_node) == source
           && starpu_node_get_kind (to_node) == target;
  };
  if (!channel
      && (goes (STARPU_CPU_RAM, STARPU_CUDA_RAM)
          || goes (STARPU_CUDA_RAM, STARPU_CPU_RAM)))
    return copy_vector (from, from_node, to, to_node, nullptr);
  return plain_copy_methods->any_to_any (from, from_node, to, to_node, channel);
}

}

void
use_bounce_buffers (executor &cores)
{
  static starpu_data_copy_methods methods;
  if (std::exchange (copying_cores, &cores))
    return;
  plain_copy_methods = starpu_interface_vector_ops.copy_methods;
  methods = *plain_copy_methods;
  methods.ram_to_cuda_async = methods.cuda_to_ram_async = copy_vector;
  methods.any_to_any = copy_any_vector;
  starpu_interface_vector_ops.copy_methods = &methods;
}

void
free_bounce_buffers ()
{
  for (auto &of_device : bounce_rings)
    for (bounce_ring &each : of_device)
      each.close ();
}

}

#else

void
starpu_gcc::use_bounce_buffers (executor &)
{
}

void
starpu_gcc::free_bounce_buffers ()
{
}

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Streams.  Queued work runs as late as CUDA allows: when a thread waits for
   it, or asks for the second time whether it is done.  Callers hold the
   lock.  */

#ifndef CUDA_DOUBLE_STREAMS_H
#define CUDA_DOUBLE_STREAMS_H

#include <cuda_runtime_api.h>
#include <functional>

namespace fake_cuda
{

/* Queue WORK on STREAM, to run with device memory accessible.  */
cudaError_t enqueue (cudaStream_t stream, std::function<void ()> work);

int device_of (cudaStream_t stream);

/* From queued work: the device that it is on.  */
int running_device ();

void finish_streams_of (int device);

} // namespace fake_cuda

#endif

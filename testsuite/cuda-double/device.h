/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The devices that the double offers.  Callers hold the lock.  */

#ifndef CUDA_DOUBLE_DEVICE_H
#define CUDA_DOUBLE_DEVICE_H

#include <cuda_runtime_api.h>

namespace fake_cuda
{

/* The calling thread's device, which from now on has a context.  */
int current_device ();

/* After a kernel's fault, its device does no more work, and most calls for it
   fail.  */
void set_fault (int device);
bool has_fault (int device);

/* What a call for DEVICE returns if nothing else is wrong.  */
cudaError_t status_of (int device);

} // namespace fake_cuda

#endif

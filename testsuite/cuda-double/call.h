/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What every entry point of the double shares: one lock, and errors.  */

#ifndef CUDA_DOUBLE_CALL_H
#define CUDA_DOUBLE_CALL_H

#include <cuda_runtime_api.h>
#include <mutex>

namespace fake_cuda
{

/* Take the lock that guards all of the double's state.  */
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock ();

/* Keep ERROR for this thread's next cudaGetLastError, and return it.  */
cudaError_t fail (cudaError_t error);

/* Abort on a misuse that a real GPU would let pass, or punish at random.  */
[[noreturn]] void misuse (const char *what);

/* Return the only T.  It is never destroyed, as StarPU may be stopped by an
   exit handler, and may be used by a constructor that runs before ours.  */
template <typename T>
T &
the ()
{
  static T *const instance = new T ();
  return *instance;
}

} // namespace fake_cuda

#endif

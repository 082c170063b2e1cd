/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shorthand for the benchmarks that call CUDA themselves.  */

#ifndef BENCH_GPU_DEVICE_H
#define BENCH_GPU_DEVICE_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

/* Exit if STATUS is an error.  A worker may call this, so no exit handler
   runs.  */
static inline void
cuda_must (cudaError_t status)
{
  if (status != cudaSuccess)
    {
      fprintf (stderr, "CUDA: %s\n", cudaGetErrorString (status));
      _Exit (EXIT_FAILURE);
    }
}

/* Without a GPU, exit with the status that means "skipped".  */
static inline void
need_gpu (void)
{
  int count = 0;
  if (cudaGetDeviceCount (&count) != cudaSuccess || count == 0)
    exit (77);
}

#endif

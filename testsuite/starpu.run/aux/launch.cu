/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "launch-shared.h"

extern "C" __global__ void
scale (int n, int *x, struct line f)
{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = APPLY (f, x[i]);
}

/* Not extern "C", and with no test of its bounds.  */
__global__ void
number (int *x)
{
  int columns = gridDim.x * blockDim.x, rows = gridDim.y * blockDim.y;
  int i = blockIdx.z * blockDim.z + threadIdx.z;
  i = i * rows + blockIdx.y * blockDim.y + threadIdx.y;
  i = i * columns + blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = i;
}

extern "C" __global__ void
total (int n, const int4 *x, int *sum)
{
  __shared__ int parts[GROUP / 32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int4 four = 4 * i < n ? x[i] : make_int4 (0, 0, 0, 0);
  int part = four.x + four.y + four.z + four.w;
  for (int step = 16; step > 0; step /= 2)
    part += __shfl_down_sync (~0U, part, step);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = part;
  __syncthreads ();
  if (threadIdx.x < GROUP / 32)
    atomicAdd (sum, parts[threadIdx.x]);
}

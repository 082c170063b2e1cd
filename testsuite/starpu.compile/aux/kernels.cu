/* SPDX-License-Identifier: GPL-3.0-or-later */

extern "C" __global__ void fits (int, float *) {}
extern "C" __global__ void fewer (int) {}
extern "C" __global__ void wider (long, float *) {}
__global__ void picked (int, float *) {}
__global__ void picked (int) {}
__global__ void alike (int, float *) {}
__global__ void alike (int, double *) {}

namespace space
{
template <typename T> __global__ void generic (int, T *) {}
template __global__ void generic<float> (int, float *);
}

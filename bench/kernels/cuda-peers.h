/* SPDX-License-Identifier: GPL-3.0-or-later */

/* NVIDIA's libraries, on device pointers and the current worker's stream.  */

#ifndef BENCH_KERNELS_CUDA_PEERS_H
#define BENCH_KERNELS_CUDA_PEERS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

  /* Copy DATA's first half to its second, which moves BYTES in all.  */
  void copy_halves (int passes, uint64_t bytes, char *data);
  void cub_sum (int n, const float *x, float *result);
  void cub_histogram (int n, const unsigned char *pixel, unsigned *count);

  /* Look for cuBLAS, which cublas_sgemm needs; return whether it is here.  */
  bool find_cublas (void);
  void cublas_sgemm (int n, const float *a, const float *b, float *c);

#ifdef __cplusplus
}
#endif

#endif

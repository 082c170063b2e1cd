/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the tasks compute.  Every contender links the same object.  */

#ifndef BENCH_GRAIN_KERNELS_H
#define BENCH_GRAIN_KERNELS_H

#include <stdint.h>

/* Take TRIPS steps of a random number generator from X.  Each step needs the
   one before, so the time is proportional to TRIPS.  */
uint64_t spin (int trips, uint64_t x);

/* The same result in logarithmic time, for checks.  */
uint64_t leap (int trips, uint64_t x);

/* As in examples/cholesky/tile-blas.h, but in plain loops: a call to the BLAS
   costs more than the smallest tile's work.  */
void tile_potrf (int n, double *a);
void tile_trsm (int n, const double *l, double *a);
void tile_syrk (int n, const double *a, double *c);
void tile_gemm (int n, const double *a, const double *b, double *c);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "workloads.h"

#include "tasks.h"

static void
call_saxpy (int n, void *const arrays[])
{
  saxpy (n, .5F, arrays[0], arrays[1]);
}

static void
call_black_scholes (int n, void *const arrays[])
{
  black_scholes (n, .02F, .3F, arrays[0], arrays[1], arrays[2], arrays[3]);
}

static void
call_sum (int n, void *const arrays[])
{
  sum (n, arrays[0], arrays[1]);
}

static void
call_dot (int n, void *const arrays[])
{
  dot (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_histogram (int n, void *const arrays[])
{
  histogram (n, arrays[0], arrays[1]);
}

static void
call_gemv (int n, void *const arrays[])
{
  gemv (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_gemv_transposed (int n, void *const arrays[])
{
  gemv_transposed (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_transpose (int n, void *const arrays[])
{
  transpose (n, arrays[0], arrays[1]);
}

static void
call_jacobi_2d (int n, void *const arrays[])
{
  jacobi_2d (JACOBI_STEPS, n, arrays[0], arrays[1]);
}

static void
call_heat_3d (int n, void *const arrays[])
{
  heat_3d (n, .1, arrays[0], arrays[1]);
}

static void
call_convolution (int n, void *const arrays[])
{
  convolution (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_sgemm (int n, void *const arrays[])
{
  sgemm (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_dgemm (int n, void *const arrays[])
{
  dgemm (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_chained_product (int n, void *const arrays[])
{
  chained_product (n, arrays[0], arrays[1], arrays[2], arrays[3]);
}

static void
call_adi (int n, void *const arrays[])
{
  adi (n, .5F, arrays[0], arrays[1]);
}

static void
call_n_body (int n, void *const arrays[])
{
  n_body (n, arrays[0], arrays[1], arrays[2]);
}

#ifdef STARPU_GCC_PLUGIN
#define WORKLOADS generated_workloads
#else
#define WORKLOADS sequential_workloads
#endif

const struct workload WORKLOADS[] = {
  { "saxpy", call_saxpy, 1 << 24, { { FLOATS, 1, 1 }, { FLOATS, 1, 1 } } },
  { "black_scholes",
    call_black_scholes,
    1 << 20,
    { { POSITIVE_FLOATS, 1, 1 },
      { POSITIVE_FLOATS, 1, 1 },
      { POSITIVE_FLOATS, 1, 1 },
      { FLOATS, 1, 1 } } },
  { "sum", call_sum, 1 << 24, { { FLOATS, 1, 1 }, { FLOATS, 1, 0 } } },
  { "dot",
    call_dot,
    1 << 24,
    { { FLOATS, 1, 1 }, { FLOATS, 1, 1 }, { FLOATS, 1, 0 } } },
  { "histogram",
    call_histogram,
    1 << 25,
    { { BYTES, 1, 1 }, { COUNTS, 256, 0 } } },
  { "gemv",
    call_gemv,
    4096,
    { { FLOATS, 1, 2 }, { FLOATS, 1, 1 }, { FLOATS, 1, 1 } } },
  { "gemv_transposed",
    call_gemv_transposed,
    4096,
    { { FLOATS, 1, 2 }, { FLOATS, 1, 1 }, { FLOATS, 1, 1 } } },
  { "transpose", call_transpose, 3000, { { FLOATS, 1, 2 }, { FLOATS, 1, 2 } } },
  { "jacobi_2d", call_jacobi_2d, 2000, { { FLOATS, 1, 2 }, { FLOATS, 1, 2 } } },
  { "heat_3d", call_heat_3d, 200, { { DOUBLES, 1, 3 }, { DOUBLES, 1, 3 } } },
  { "convolution",
    call_convolution,
    3000,
    { { FLOATS, 1, 2 }, { FLOATS, 25, 0 }, { FLOATS, 1, 2 } } },
  { "sgemm",
    call_sgemm,
    1024,
    { { FLOATS, 1, 2 }, { FLOATS, 1, 2 }, { FLOATS, 1, 2 } } },
  { "dgemm",
    call_dgemm,
    500,
    { { DOUBLES, 1, 2 }, { DOUBLES, 1, 2 }, { DOUBLES, 1, 2 } } },
  { "chained_product",
    call_chained_product,
    700,
    { { FLOATS, 1, 2 },
      { FLOATS, 1, 2 },
      { FLOATS, 1, 2 },
      { FLOATS, 1, 2 } } },
  { "adi", call_adi, 2000, { { FLOATS, 1, 2 }, { FLOATS, 1, 2 } } },
  { "n_body",
    call_n_body,
    4096,
    { { FLOATS, 3, 1 }, { POSITIVE_FLOATS, 1, 1 }, { FLOATS, 3, 1 } } },
  { 0 },
};

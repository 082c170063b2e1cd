/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A correct program that uses each construct once, in portable C99.  */

/* StarPU's own header needs this.  */
#define _POSIX_C_SOURCE 200809L
#include <starpu-gcc.h>

struct pair { char tag; double value; };

static void scale (int n, float *x, float factor) __attribute__ ((task));
static void scale_cpu (int n, float *x, float factor) __attribute__ ((task_implementation ("cpu", scale)));

static void
scale_cpu (int n, float *x, float factor)
{
  while (n--)
    x[n] *= factor;
}

__attribute__ ((task)) static void
clear (__attribute__ ((output)) float *x)
{
  *x = 0;
}

static void clear_opencl (__attribute__ ((output)) float *x) __attribute__ ((task_implementation ("opencl", clear)));
#pragma starpu opencl clear_opencl "aux/kernel.cl" "kernel_name" 1

void copy (const float *from, float *to, struct pair unused __attribute__ ((unused))) __attribute__ ((task));

void
copy (const float *from, float *to, struct pair unused __attribute__ ((unused)))
{
  *to = *from;
}

__attribute__ ((task)) static void
nothing (void)
{
}

/* As in a header: inline functions may go unused.  */
__attribute__ ((task)) static inline void
never_called (float *x)
{
  *x = 1;
}

float exercise (float *p, int n, unsigned long count);

float
exercise (float *p, int n, unsigned long count)
{
  struct pair pair = { 'p', 1 };
  float uninitialized[4];
  float scoped[4] __attribute__ ((registered));
  float on_heap[4] __attribute__ ((registered, heap_allocated)) = { 1 };
  float result;

#pragma starpu initialize
#pragma starpu register p, n
#pragma starpu register &p[n] count
#pragma starpu register uninitialized
  clear (uninitialized);
  clear (scoped);
  scale (n, p, 2);
  copy (on_heap, p, pair);
  nothing ();
#pragma starpu wait
#pragma starpu acquire scoped
  result = scoped[0];
#pragma starpu release scoped
#pragma starpu unregister uninitialized
#pragma starpu unregister p
  if (!starpu_gcc_codelet (scale) || !starpu_gcc_handle (p + n))
    result = 0;
#pragma starpu shutdown
  return result + uninitialized[0];
}

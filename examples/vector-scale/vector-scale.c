/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scale vectors on CPU and OpenCL workers, with registered memory and a
   hand-written kernel, and say which worker made how many of the calls.  */

#include <stdio.h>
#include <stdlib.h>

#ifdef STARPU_GCC_PLUGIN
#include <starpu.h>
#endif

enum
{
  VECTORS = 16,
  LENGTH = 1 << 18,
  ROUNDS = 8
};

static void scale (int n, float *x, float factor) __attribute__ ((task));

static void
scale (int n, float *x, float factor)
{
  for (int i = 0; i < n; i++)
    x[i] *= factor;
}

#ifdef STARPU_USE_OPENCL
static void scale_opencl (int n, float *x, float factor)
    __attribute__ ((task_implementation ("opencl", scale)));

/* clang-format off */
#pragma starpu opencl scale_opencl "scale.cl" "scale_kernel" 16384
/* clang-format on */
#endif

/* Direct StarPU calls mix with the annotations.  */
static void
report_workers (void)
{
#ifdef STARPU_GCC_PLUGIN
  for (int worker = 0; worker < (int)starpu_worker_get_count (); worker++)
    {
      char name[64];
      struct starpu_profiling_worker_info info;

      starpu_worker_get_name (worker, name, sizeof name);
      starpu_profiling_worker_get_info (worker, &info);
      printf ("%4d calls on %s\n", info.executed_tasks, name);
    }
#endif
}

int
main (void)
{
  static float vectors[VECTORS][LENGTH];

  for (int v = 0; v < VECTORS; v++)
    for (int i = 0; i < LENGTH; i++)
      vectors[v][i] = (float)(v + i);

#pragma starpu initialize

  for (int v = 0; v < VECTORS; v++)
    {
#pragma starpu register vectors[v] LENGTH
    }

  for (int round = 0; round < ROUNDS; round++)
    for (int v = 0; v < VECTORS; v++)
      scale (LENGTH, vectors[v], 2);

  for (int v = 0; v < VECTORS; v++)
    {
#pragma starpu unregister vectors[v]
    }

#pragma starpu wait
  report_workers ();
#pragma starpu shutdown

  int wrong = 0;
  for (int v = 0; v < VECTORS; v++)
    for (int i = 0; i < LENGTH; i++)
      wrong += vectors[v][i] != (float)((v + i) << ROUNDS);

  printf ("%4d calls in all, %d wrong elements\n", VECTORS * ROUNDS, wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

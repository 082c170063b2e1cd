/* SPDX-License-Identifier: GPL-3.0-or-later */
/* StarPU's own interface mixes with the annotations.  */
/* { dg-do run } */
/* { dg-no-oracle } */

#include "aux/check.h"
#include <starpu-gcc.h>
#include <starpu.h>
#include <string.h>

enum
{
  N = 8
};

__attribute__ ((task)) static void
combine (char a, const int *x, double b, int *y,
         __attribute__ ((output)) int *sum)
{
  linger ();
  *sum = 0;
  for (int i = 0; i < N; i++)
    *sum += y[i] = a * x[i] + (int)(b * y[i]);
}

static void
negate_vector (void *buffers[], void *argument)
{
  int *values = (int *)STARPU_VECTOR_GET_PTR (buffers[0]);
  (void)argument;
  linger ();
  CHECK (STARPU_VECTOR_GET_NX (buffers[0]) == N);
  CHECK (STARPU_VECTOR_GET_ELEMSIZE (buffers[0]) == sizeof (int));
  for (int i = 0; i < N; i++)
    values[i] = -values[i];
}

int
main (void)
{
  struct starpu_codelet *generated = starpu_gcc_codelet (combine);
  CHECK (strcmp (generated->name, "combine") == 0);

  static struct starpu_codelet negate;
  negate.cpu_funcs[0] = negate_vector;
  negate.nbuffers = 1;
  negate.modes[0] = STARPU_RW;

  int x[N] = { 1, 1, 1, 1, 1, 1, 1, 1 }, y[N] = { 0 }, sum[1];
#pragma starpu register x
#pragma starpu register y
#pragma starpu register sum
  starpu_data_handle_t y_handle = starpu_gcc_handle (y);

  combine (4, x, 0, y, sum);
  CHECK (starpu_task_insert (&negate, STARPU_RW, y_handle, 0) == 0);
  combine (2, x, 3, y, sum);
  starpu_data_acquire (y_handle, STARPU_R);
  CHECK (all_equal (y, N, -10));
  starpu_data_release (y_handle);

  /* One of the buffers is StarPU's alone.  */
  int total = 0;
  starpu_data_handle_t total_handle;
  starpu_vector_data_register (&total_handle, STARPU_MAIN_RAM,
                               (uintptr_t)&total, 1, sizeof total);
  char a = 7;
  double b = 0.5;
  CHECK (starpu_task_insert (generated, STARPU_VALUE, &a, sizeof a, STARPU_R,
                             starpu_gcc_handle (x), STARPU_VALUE, &b, sizeof b,
                             STARPU_RW, y_handle, STARPU_W, total_handle, 0)
         == 0);
  starpu_data_unregister (total_handle);
  CHECK (total == 2 * N);

  /* The handle outlasts a call on part of its memory.  */
  int wide[2 * N] = { 0 };
#pragma starpu register wide
  starpu_data_handle_t wide_handle = starpu_gcc_handle (wide);
  combine (3, x, 0, wide + N, sum);
  starpu_data_acquire (wide_handle, STARPU_R);
  CHECK (all_equal (wide, N, 0) && all_equal (wide + N, N, 3));
  starpu_data_release (wide_handle);
#pragma starpu unregister wide

  CHECK (starpu_task_insert (&negate, STARPU_RW, y_handle, 0) == 0);
#pragma starpu unregister y
  CHECK (all_equal (y, N, -2));
#pragma starpu unregister x
#pragma starpu unregister sum
  return 0;
}

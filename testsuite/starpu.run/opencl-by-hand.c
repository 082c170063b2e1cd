/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An OpenCL implementation with a body gets, for each buffer, a cl_mem that
   begins at the argument, and may return with its work still queued.  */
/* { dg-do run } */
/* { dg-require opencl } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "opencl" } */

#define CL_TARGET_OPENCL_VERSION 120
#include "aux/check.h"
#include <starpu.h>

enum
{
  N = 100
};

static void copy (const int *from, int *to, int n) __attribute__ ((task));

__attribute__ ((task_implementation ("opencl", copy))) static void
copy_opencl (const int *from, int *to, int n)
{
  cl_command_queue queue;
  starpu_opencl_get_current_queue (&queue);
  CHECK (clEnqueueCopyBuffer (queue, (cl_mem)from, (cl_mem)to, 0, 0,
                              n * sizeof *to, 0, NULL, NULL)
         == CL_SUCCESS);
}

static void expect_null (int *buffer) __attribute__ ((task));
static int nulls_seen;

__attribute__ ((task_implementation ("opencl", expect_null))) static void
expect_null_opencl (int *buffer)
{
  nulls_seen += buffer == NULL;
}

int
main (void)
{
  static int x[N], y[N];
  for (int i = 0; i < N; i++)
    x[i] = i;
#pragma starpu register x
#pragma starpu register y
  copy (x, y, N);
  copy (x + 1, y + 51, 10);
  copy (x + 64, y + 32, 2);
  expect_null (NULL);
#pragma starpu wait
#pragma starpu unregister x
#pragma starpu unregister y

  CHECK (nulls_seen == 1);
  for (int i = 0; i < N; i++)
    CHECK (y[i]
           == (i >= 51 && i < 61    ? i - 50
               : i == 32 || i == 33 ? i + 32
                                    : i));
  return 0;
}

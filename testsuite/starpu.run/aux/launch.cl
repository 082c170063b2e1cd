/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "launch-shared.h"
/* A second time, for its `#pragma once'.
#include "absent.h" */
#include "launch-shared.h"
#ifdef UNDEFINED
#include "absent.h"
#endif

__kernel void
scale (int n, __global int *x, struct line f)
{
  int i = get_global_id (0);
  if (i < n)
    x[i] = APPLY (f, x[i]);
}

__kernel void
number (__global int *x)
{
  int i = get_global_id (2) * get_global_size (1) + get_global_id (1);
  i = i * get_global_size (0) + get_global_id (0);
  x[i] = i;
}

__kernel void
total (int n, __global const int *x, __global int *sum)
{
  for (int i = 4 * get_global_id (0), end = min (i + 4, n); i < end; i++)
    atomic_add (sum, x[i]);
}

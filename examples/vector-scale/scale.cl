/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Any number of work-items covers any N.  */
__kernel void
scale_kernel (int n, __global float *x, float factor)
{
  for (size_t i = get_global_id (0); i < n; i += get_global_size (0))
    x[i] *= factor;
}

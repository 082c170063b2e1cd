/* SPDX-License-Identifier: GPL-3.0-or-later */

__kernel void
kernel_name (__global float *x)
{
  x[get_global_id (0)] = 0;
}

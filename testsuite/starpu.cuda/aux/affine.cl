/* SPDX-License-Identifier: GPL-3.0-or-later */

__kernel void
affine (int n, __global int *x, int factor, int offset)
{
  for (size_t i = get_global_id (0); i < n; i += get_global_size (0))
    x[i] = factor * x[i] + offset;
}

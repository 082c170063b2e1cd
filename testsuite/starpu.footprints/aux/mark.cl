/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Add the stride that the kernel is given to each element of a tile.  */
__kernel void
mark (__global int *t, int m, int n, int ld)
{
  t[get_global_id (1) * ld + get_global_id (0)] += ld;
}

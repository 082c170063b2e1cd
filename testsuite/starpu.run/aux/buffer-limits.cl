/* SPDX-License-Identifier: GPL-3.0-or-later */

__kernel void
copy_ends (long n, __global const char *from, __global char *to)
{
  to[0] = n ? from[0] : from ? '?' : '0';
  to[1] = n ? from[n - 1] : 'd';
}

__kernel void
rotate_ten (__global int *a, __global int *b, __global int *c, __global int *d,
            __global int *e, __global int *f, __global int *g, __global int *h,
            __global int *i, __global int *j)
{
  int first = *a;
  *a = *b, *b = *c, *c = *d, *d = *e, *e = *f;
  *f = *g, *g = *h, *h = *i, *i = *j, *j = first;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

__kernel void
add (__global int *values, int amount)
{
  values[get_global_id (0)] += amount;
}

/* Values and buffers alternate, and the values differ in size.  */
__kernel void
combine (short a, __global const int *x, float b, __global const int *y,
         uchar c, __global int *result)
{
  size_t i = get_global_id (0);
  result[i] = a * x[i] + (int)(b * y[i]) + c;
}

__kernel void
identify (__global int *target)
{
  *target = 'o';
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

__kernel void
work (int size, int slow, __global int *runs)
{
  volatile int spin = slow == 1 ? 4000000 : 0;
  while (spin > 0)
    spin--;
  runs[1]++;
}

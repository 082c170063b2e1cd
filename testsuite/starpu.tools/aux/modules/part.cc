/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A partition.  */

export module work:part;

export [[starpu::task]] inline void
total (const int (&x)[4], [[starpu::reduction ("+")]] int &sum)
{
  for (int each : x)
    sum += each;
}

/* An importer gets this with jumps in place of its loop.  */
export inline int
triangle (int n)
{
  int sum = 0;
  for (int i = 1; i <= n; i++)
    if (i != 3)
      sum += i;
  return sum;
}

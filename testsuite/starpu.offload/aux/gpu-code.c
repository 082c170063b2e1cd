/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The benchmark's tasks, and others whose code gpu-code.exp reads.  */

#include "../../../bench/kernels/workloads.c"

__attribute__ ((task, offload)) void
scatter (int n, int m, const int bin[n], const double weight[n], double sum[m])
{
  for (int i = 0; i < n; i++)
    sum[bin[i]] += weight[i];
}

/* Each iteration has a large array, and so does the code that runs in order.  */
__attribute__ ((task, offload)) void
large_arrays (int n, int key[n])
{
  for (int i = 0; i < n; i++)
    {
      int own[4000];
      for (int k = 1; k < 4000; k++)
        own[k] = k * key[i];
      key[i] = own[key[i]];
    }
  int next[4000];
  next[0] = 0;
  for (int k = 1; k < 4000; k++)
    next[k] = key[next[k - 1]];
  key[0] = next[key[1]];
}

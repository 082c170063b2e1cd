/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A wait leaves registered memory on a device, if the task can run there.  */

__attribute__ ((task, access (read_write, 2, 1))) void on_cpu (int n, int *x);

__attribute__ ((task, offload, access (read_write, 2, 1))) void
anywhere (int n, int *x)
{
  for (int i = 0; i < n; i++)
    x[i]++;
}

void
only_waits (int *result)
{
  int x[8] __attribute__ ((registered)) = { 0 };
  int y[8] __attribute__ ((registered)) = { 0 };
  int z[8] = { 0 };
  on_cpu (8, x);
  anywhere (8, y);
  anywhere (8, z);
#pragma starpu wait
  result[0] = x[0] + z[0];
  result[1] = y[0]; /* { dg-warning "task .*anywhere.* may have left on a device" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A task that returns a value runs only on CPUs.  */

__attribute__ ((task, offload)) float
sum (int n, const float *x) /* { dg-error "cannot offload task .*it returns a value" } */
{
  float total = 0;
  for (int i = 0; i < n; i++)
    total += x[i];
  return total;
}

__attribute__ ((task)) int count (int n);
int on_cpu (int n) __attribute__ ((task_implementation ("cpu", count)));
int on_device (int n) __attribute__ ((task_implementation ("opencl", count))); /* { dg-error "returns a value, so it cannot have" } */

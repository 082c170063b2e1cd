/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Succeed if the kernel `increment', of the file named by KERNEL_FILE, adds
   one.  */

#ifndef KERNEL_FILE
#define KERNEL_FILE "increment.cl"
#endif

static void increment (int *cell) __attribute__ ((task));
static void increment_opencl (int *cell)
    __attribute__ ((task_implementation ("opencl", increment)));
#pragma starpu opencl increment_opencl KERNEL_FILE "increment" 1 /* launch */

int
main (void)
{
  int cell[1] = { 41 };
#pragma starpu register cell
  increment (cell); /* call */
#pragma starpu unregister cell
  return cell[0] != 42;
}

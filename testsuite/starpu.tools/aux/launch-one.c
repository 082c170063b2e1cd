/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Launch KERNEL of KERNEL_FILE twice, and print what came of it.  */

#include "../../starpu.run/aux/launch-shared.h"

#include <stdio.h>

__attribute__ ((task)) static void scale (int n, int x[n], struct line f);

__attribute__ ((task_implementation (TARGET, scale))) static void
on_device (int n, int x[n], struct line f)
{
#pragma starpu launch KERNEL_FILE, KERNEL, global(n) /* launch */
}

int
main (void)
{
  int x[] = { 1, 2, 3 };
  scale (3, x, (struct line){ 2, 0 });
  scale (3, x, (struct line){ 1, 1 });
#pragma starpu wait
  printf ("%d %d %d\n", x[0], x[1], x[2]);
  return 0;
}

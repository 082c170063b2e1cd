/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Exit finishes all tasks, even with memory still registered.  */
/* { dg-do run } */
/* { dg-output "^step 0 step 1 step 2 step 3 step 4 $" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=serialised" } */

#include "aux/check.h"

__attribute__ ((task)) static void
step (int *counter)
{
  linger ();
  printf ("step %d ", (*counter)++);
}

int
main (void)
{
  int counter[1] __attribute__ ((registered, heap_allocated)) = { 0 };
  for (int i = 0; i < 5; i++)
    step (counter);
  exit (0);
}

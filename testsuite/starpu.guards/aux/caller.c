/* SPDX-License-Identifier: GPL-3.0-or-later */
/* This prints how many calls had run when a function of another file returned.  */

#include <stdio.h>

void set_all (int n, int *x);
int count_runs (void);

int
main (void)
{
  static int x[4];
  set_all (4, x);
  int runs = count_runs ();
  printf ("%d %d\n", runs, x[3]);
  return 0;
}

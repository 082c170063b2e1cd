/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For AddressSanitizer, which poisons a local at the end of its block.  */

#include <stdio.h>

__attribute__ ((task)) static void
add (const int x[1], int total[1])
{
  *total += *x;
}

int
main (void)
{
  int total = 0;
  for (int i = 1; i <= 4; i++)
    {
      int local = i;
      add (&local, &total);
    }
  printf ("%d\n", total);
  return 0;
}

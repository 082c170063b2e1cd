/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the resident KiB after a tenth of many rounds of allocate, call, wait
   and free, and after them all.
   Usage: memory ROUNDS  */

#include "../examples/arguments.h"
#include "resident.h"

enum
{
  LONGEST = 4096
};

__attribute__ ((task)) static void
mark_ends (int n, long value, long x[n])
{
  x[0] = x[n - 1] = value;
}

/* Slices differ from round to round, as malloc alone would give the same
   address every time, and hide what is kept for each.  */
static void
run_rounds (int count)
{
  for (int round = 1; round <= count; round++)
    {
      int offset = random () % LONGEST;
      int n = 1 + random () % LONGEST;
      long *x = malloc ((offset + n) * sizeof *x);
      if (!x)
        abort ();
      x[offset] = 0;
      mark_ends (n, round, x + offset);
#pragma starpu wait
      if (x[offset] != round || x[offset + n - 1] != round)
        {
          puts ("WRONG");
          exit (EXIT_FAILURE);
        }
      free (x);
    }
}

int
main (int argc, char **argv)
{
  int rounds = size_argument (argc, argv, 1, 1000000, 1000000000);

  run_rounds (rounds / 10);
  long early = resident_kib ();
  run_rounds (rounds - rounds / 10);
  printf ("%ld %ld\n", early, resident_kib ());
  return EXIT_SUCCESS;
}

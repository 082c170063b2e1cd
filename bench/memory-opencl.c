/* SPDX-License-Identifier: GPL-3.0-or-later */

/* As memory.c, with every call on an OpenCL device.
   Usage: memory-opencl ROUNDS  */

#include "../examples/arguments.h"
#include "resident.h"

#include <starpu.h>

enum
{
  LONGEST = 32768,
  SKIPPED = 77
};

__attribute__ ((task, offload)) static void
count_from (int n, int first, int x[n])
{
  for (int i = 0; i < n; i++)
    x[i] += first + i;
}

/* Sizes differ from round to round, or the device's memory for one round could
   simply serve the next.  */
static void
run_rounds (int count)
{
  for (int round = 1; round <= count; round++)
    {
      int n = 1 + random () % LONGEST;
      int *x = calloc (n, sizeof *x);
      if (!x)
        abort ();
#pragma starpu task target("opencl")
      count_from (n, round, x);
#pragma starpu wait
      for (int i = 0; i < n; i++)
        if (x[i] != round + i)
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
  int rounds = size_argument (argc, argv, 1, 12000, 1000000000);

#pragma starpu initialize
  if (starpu_worker_get_count_by_type (STARPU_OPENCL_WORKER) <= 0)
    return SKIPPED;

  run_rounds (rounds / 10);
  long early = resident_kib ();
  run_rounds (rounds - rounds / 10);
  printf ("%ld %ld\n", early, resident_kib ());
  return EXIT_SUCCESS;
}

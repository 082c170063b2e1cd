/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a call to a rank that takes no part in it.  Rank 0 prints its
   calling thread's CPU time, as the wall time would include waiting for the
   rank that runs the tasks.  */

#include "../clock.h"

#include <starpu-gcc.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  BUFFERS = 3,
  CALLS = 100000
};

__attribute__ ((task)) static void
add (const long a[1], const long b[1], long sum[1])
{
  *sum += *a + *b;
}

int
main (void)
{
  static long cells[BUFFERS] = { 1, 2, 0 };

#pragma starpu initialize distributed
  if (starpu_gcc_ranks () < 2)
    {
      fputs ("This needs two ranks.\n", stderr);
      return EXIT_FAILURE;
    }
  for (int i = 0; i < BUFFERS; i++)
    {
#pragma starpu register &cells[i], 1, owner(1)
    }

  double start = seconds_on (CLOCK_THREAD_CPUTIME_ID);
  for (int call = 0; call < CALLS; call++)
    add (&cells[0], &cells[1], &cells[2]);
  double elapsed = seconds_on (CLOCK_THREAD_CPUTIME_ID) - start;

  for (int i = 0; i < BUFFERS; i++)
    {
#pragma starpu unregister &cells[i]
    }
  int correct = cells[2] == CALLS * (cells[0] + cells[1]);
  if (starpu_gcc_rank () == 0)
    printf ("%.3f us a call (%s)\n", 1e6 * elapsed / CALLS,
            correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

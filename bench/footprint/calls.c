/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Make tiny calls with no wait between them, and print the peak resident MB.
   They count up one byte; or with a STRIDE, each takes a new one.
   Usage: footprint-calls [CALLS [STRIDE]]     With no argument, call nothing.
 */

#include "../../examples/arguments.h"

#include <sys/resource.h>

enum
{
  MOST_CALLS = 100000000,
  MOST_STRIDE = 16,
  CALLS_PER_LOOK = 100000,
  /* Far over the target: stop before the machine runs out.  */
  HOPELESS_MB = 1000
};

__attribute__ ((task)) static void
count_up (unsigned char byte[1])
{
  byte[0]++;
}

static double
peak_mb (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return (double)usage.ru_maxrss * 1024 / 1e6;
}

int
main (int argc, char **argv)
{
  int calls = size_argument (argc, argv, 1, 0, MOST_CALLS);
  size_t stride = size_argument (argc, argv, 2, 0, MOST_STRIDE);
  unsigned char *bytes = calloc (calls * stride + 1, 1);
  if (!bytes)
    abort ();

  int made = 0;
  while (made < calls && (made % CALLS_PER_LOOK || peak_mb () < HOPELESS_MB))
    count_up (&bytes[made++ * stride]);
#pragma starpu wait

  int correct = 1;
  for (int i = 0; i < made; i++)
    correct &= bytes[i * stride] == (stride ? 1 : (unsigned char)made);
  printf ("%.1f MB after %d calls (%s)\n", peak_mb (), made,
          correct ? "correct" : "WRONG");
  free (bytes);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

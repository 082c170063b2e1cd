/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is only read, or only used atomically, costs no parallelism.  */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "aux/order.h"

static int gain = 2, is_verbose, hits;
static __thread int bias = 1;
static int scratch __attribute__ ((untracked));

TASK static void
amplify (int *x)
{
  COUNT_CALL ();
  if (*x < 0)
    {
      printf ("negative\n");
      exit (1);
    }
  if (is_verbose)
    printf ("amplifying\n");
  fprintf (stderr, "%s", "");
  __atomic_fetch_add (&hits, 1, __ATOMIC_RELAXED);
  __atomic_store_n (&scratch, 1, __ATOMIC_RELAXED);
  *x = *x * gain + bias;
}

TASK __attribute__ ((untracked)) static void
vouched (int *x)
{
#pragma starpu writes x, 1
  COUNT_CALL ();
  *x = gain++;
}

int
main (void)
{
  static int x[4];
  for (int i = 0; i < 4; i++)
    amplify (&x[i]);
  READING_RUNS (gain, 0);
  READING_RUNS (x[3], 1);
  fflush (stdout);
  HAVE_RUN (0);
  READING_RUNS (hits, 3);

  is_verbose = 1;
  for (int i = 0; i < 3; i++)
    amplify (&x[i]);
  READING_RUNS (x[1], 2);
  WRITING_RUNS (bias, 1);

  vouched (&x[0]);
  vouched (&x[1]);
  READING_RUNS (gain, 0);
  READING_RUNS (x[1], 1);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Guards do nothing in a signal handler.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "aux/counting.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t has_rung;

__attribute__ ((task)) static void
set (int x[1])
{
  COUNT_CALL ();
  *x = 1;
}

__attribute__ ((noinline)) static void
note (void)
{
  has_rung = getppid () > 0;
}

static void
ring (int number)
{
  (void)number;
  note ();
}

static void (*volatile same_function) (int) = ring;

int
main (void)
{
  static int x, y;
  signal (SIGALRM, ring);
#pragma starpu initialize
  struct itimerval soon = { { 0, 10000 }, { 0, 10000 } };
  setitimer (ITIMER_REAL, &soon, NULL);
  set (&x);
  set (&y);
  for (has_rung = 0; !has_rung;)
    usleep (1000);
  HAVE_RUN (0);
  CHECK (x == 1);
  HAVE_RUN (1);
  same_function (0);
  HAVE_RUN (1);
  return 0;
}

/* Which exception is rethrown, where, and in which thread.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-pthread" } */
/* { dg-no-oracle } */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */

#include "aux/check.h"

#include <thread>

static int a, b;

__attribute__ ((task)) static void
fail (int &, int code)
{
  if (code != 0)
    throw code;
}

__attribute__ ((task)) static void
set (int &x, int value)
{
  x = value;
}

/* What BODY throws, or 0.  */
template <typename Body>
static int
caught (Body body)
{
  try
    {
      body ();
    }
  catch (int code)
    {
      return code;
    }
  return 0;
}

static void
wait_for_all ()
{
#pragma starpu wait
}

static void
calls_quietly () noexcept
{
  fail (b, 0);
  wait_for_all ();
}

int
main ()
{
  /* The earliest wins, even where the wait is for a later one.  */
  CHECK (caught ([] {
           fail (a, 1);
           fail (b, 2);
#pragma starpu wait &b
           CHECK (false);
         }) == 1);
  CHECK (caught (wait_for_all) == 0);

  /* The end of the block rethrows, and a dependent call does not run.  */
  a = 7;
  CHECK (caught ([] {
           fail (a, 3);
           set (a, 8);
         }) == 3);
  CHECK (a == 7);

  /* Neither an inner block nor a `noexcept' function gets an earlier one.  */
  CHECK (caught ([] {
           fail (a, 4);
           CHECK (caught (wait_for_all) == 0);
           CHECK (caught ([] { fail (b, 0); }) == 0);
           calls_quietly ();
         }) == 4);

  /* The host may overwrite what a failed call would have written.  */
  CHECK (caught ([] {
           fail (a, 5);
           *static_cast<volatile int *> (&a) = 9;
           CHECK (*static_cast<volatile int *> (&a) == 9);
         }) == 5);

  /* Each thread gets its own.  */
  CHECK (caught ([] {
           fail (a, 6);
           std::thread ([] {
             CHECK (caught (wait_for_all) == 0);
             CHECK (caught ([] { fail (b, 7); }) == 7);
           }).join ();
         }) == 6);

  /* That of a thread which has ended is not lost.  */
  std::thread ([] { fail (a, 8); }).join ();
  CHECK (caught (wait_for_all) == 8);
  CHECK (caught (wait_for_all) == 0);
}

/* Which exception a `wait' rethrows, and in which thread.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-pthread" } */
/* { dg-no-oracle } */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */

#include "aux/check.h"

#include <initializer_list>
#include <thread>

static int a, b;

__attribute__ ((task)) static void
fail (int &, int code, int delays)
{
  while (delays-- > 0)
    linger ();
  throw code;
}

/* What a `wait' for PLACE, or for all, throws; or 0.  */
static int
caught (int *place = nullptr)
{
  try
    {
      if (place)
        {
#pragma starpu wait place, 1
        }
      else
        {
#pragma starpu wait
        }
    }
  catch (int code)
    {
      return code;
    }
  return 0;
}

int
main ()
{
  for (int *place : { static_cast<int *> (nullptr), &b })
    {
      fail (a, 1, 15);
      fail (b, 2, 0);
      CHECK (caught (place) == 1);
      CHECK (caught () == 0);
    }

  /* Each thread gets its own.  */
  fail (a, 3, 0);
  std::thread ([] {
    CHECK (caught () == 0);
    fail (b, 4, 0);
    CHECK (caught () == 4);
  }).join ();
  CHECK (caught () == 3);

  /* That of a thread which has ended is not lost.  */
  std::thread ([] { fail (a, 5, 1); }).join ();
  fail (b, 6, 0);
  CHECK (caught () == 5);
  CHECK (caught () == 6);
  CHECK (caught () == 0);
}

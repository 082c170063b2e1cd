/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `initialize' and `shutdown' nest and may be repeated.  */
/* { dg-do run } */
/* { dg-once } */
/* { dg-no-oracle } */

#include "aux/check.h"
#include <starpu.h>

__attribute__ ((task)) static void
increment (int *cell)
{
  linger ();
  ++*cell;
}

int
main (void)
{
  int cell[1] = { 0 };

  CHECK (!starpu_is_initialized ());
#pragma starpu initialize
  CHECK (starpu_is_initialized ());
#pragma starpu register cell
#pragma starpu initialize
  increment (cell);
#pragma starpu shutdown
  CHECK (starpu_is_initialized ());
  increment (cell);
  {
    int outlives[4] __attribute__ ((registered, heap_allocated)) = { 5 };
    increment (outlives);
#pragma starpu shutdown
    CHECK (!starpu_is_initialized ());
    CHECK (cell[0] == 2 && outlives[0] == 6);
  }
  CHECK (!starpu_is_initialized ());

  /* The shutdown unregistered CELL, so this is no overlap.  */
#pragma starpu initialize
#pragma starpu register cell
  increment (cell);
#pragma starpu shutdown
  CHECK (cell[0] == 3 && !starpu_is_initialized ());

  /* First use starts StarPU once more.  */
#pragma starpu register cell
  increment (cell);
  CHECK (starpu_is_initialized ());
#pragma starpu unregister cell
  CHECK (cell[0] == 4);
  return 0;
}

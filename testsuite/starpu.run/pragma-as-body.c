/* SPDX-License-Identifier: GPL-3.0-or-later */
/* As an unbraced body, a pragma is the whole body.  */
/* { dg-do run } */
/* { dg-no-oracle } */
/* { dg-options "-fplugin-arg-starpu-no-warn=pragma-body" } */

#include "aux/check.h"

__attribute__ ((task)) static void
increment (int *cell)
{
  linger ();
  ++*cell;
}

int
main (int argc, char **argv)
{
  int cells[3] = { 0, 0, 0 }, after = 0, i;
  (void)argv;

  /* clang-format off */
  for (i = 0; i < 3; i++)
#pragma starpu register &cells[i], 1
  after++;

  for (i = 0; i < 3; i++)
    increment (&cells[i]);

  if (argc < 0)
#pragma starpu release cells
  else
#pragma starpu wait
  after++;

  if (argc < 0)
#pragma starpu release cells
  after++;

  while (i--)
#pragma starpu unregister &cells[i]
  after++;
  /* clang-format on */

  CHECK (after == 4 && all_equal (cells, 3, 1));
  return 0;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* StarPU starts at the first call, and honours an acquire made before it.  */
/* { dg-once } */
/* { dg-no-oracle } */

#include "aux/check.h"

#include <starpu.h>

__attribute__ ((task)) static void
twice (int *x)
{
  *x *= 2;
}

int
main (void)
{
  int x[2] = { 1, 1 };
#pragma starpu register x
#pragma starpu acquire x
#pragma starpu shutdown
#pragma starpu register x
#pragma starpu wait
#pragma starpu acquire x
  CHECK (!starpu_is_initialized ());
  twice (&x[1]);
  CHECK (starpu_is_initialized ());
  linger ();
  x[1] = 5;
#pragma starpu release x
#pragma starpu unregister x
  CHECK (x[1] == 10);
  return 0;
}

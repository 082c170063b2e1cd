/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tiled Cholesky factorisation.  Without the plugin this is a sequential
   program; with it each tile operation is a task, and StarPU runs those that
   do not depend on each other in parallel.

   Usage: cholesky [ORDER [TILE-ORDER]]  */

#include "factorise.h"

int
main (int argc, char **argv)
{
  /* Optional, but it keeps StarPU's start out of the timing.  */
#pragma starpu initialize
  return time_and_check (factorise, argc, argv);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A halo stencil.  Each block reads one cell of either neighbour, and writes
   only its own.  So a step's blocks run side by side, and a block starts as
   soon as the three before it are done, with no barrier between steps.

   Usage: stencil [BLOCK-LENGTH [BLOCKS [STEPS]]]  */

#include "simulate.h"

int
main (int argc, char **argv)
{
  /* Optional, but it keeps StarPU's start out of the timing.  */
#pragma starpu initialize
  return time_and_check (argc, argv);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The halo stencil on any number of ranks.  It differs from ../stencil by one
   word.  The runtime spreads the blocks and sends the halos; the wait puts the
   whole rod on every rank, and each checks it and prints a line.

   Usage: [mpirun -n RANKS] distributed-stencil [BLOCK-LENGTH [BLOCKS [STEPS]]]
 */

#include "../stencil/simulate.h"

int
main (int argc, char **argv)
{
#pragma starpu initialize distributed
  return time_and_check (argc, argv);
}

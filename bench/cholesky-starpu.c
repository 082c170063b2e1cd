/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The algorithm of examples/cholesky, written by hand for StarPU.  */

#include "cholesky-by-hand.h"

int
main (int argc, char **argv)
{
  must (starpu_init (NULL));
  int status = time_and_check (factorise, argc, argv);
  starpu_shutdown ();
  return status;
}

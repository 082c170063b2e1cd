/* Reductions as tasks of StarPU's: all that can be merged have private copies,
   and so run side by side.  With no warnings, the others still run in order.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-w" } */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/reduction-forms.h"

int
main (void)
{
  try_all_forms (2 * CASES);
}

/* Reductions in the caller, in batches and as single tasks, mixed at random.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-fplugin-arg-starpu-no-warn=reduction-use" } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "random" } */

#include "aux/reduction-forms.h"

int
main (void)
{
  try_all_forms (0);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* STARPU_GCC_TARGET=opencl runs there every task that can.  */
/* { dg-do run } */
/* { dg-once } */
/* { dg-require opencl } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "opencl" } */

#include "aux/identify.h"

int
main (void)
{
  check_all_run_on ('o');
  return 0;
}

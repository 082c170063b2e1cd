/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pragmas that cannot state a footprint.  */

#define TASK __attribute__ ((task)) void

TASK
wrong (int *x, void *bytes, int n, double ld)
{
#pragma starpu reads x /* { dg-error "needs a count" } */
#pragma starpu reads /* { dg-error "missing operand" } */
#pragma starpu reads n, 1 /* { dg-error "needs a pointer" } */
#pragma starpu writes bytes, n /* { dg-error "cannot count" } */
#pragma starpu writes x, n, strided(n) /* { dg-error "missing stride" } */
#pragma starpu writes x, strided(n, n) /* { dg-error "missing count" } */
#pragma starpu writes x, n, strided(n, ld) /* { dg-error "needs integers" } */
#pragma starpu writes x, n++ /* { dg-error "side effects" } */
  x[0] = 1;
#pragma starpu writes x, n /* { dg-error "at the start" } */
}

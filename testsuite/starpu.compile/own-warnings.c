/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's own warnings still reach a task's body and a pragma's operands, once
   each and under the user's names.  */
/* { dg-do compile } */
/* { dg-options "-O2 -Wall -Wextra" } */

__attribute__ ((task)) void
careless (int *x, int ignored) /* { dg-warning "unused parameter .ignored." } */
{
  int idle; /* { dg-warning "unused variable .idle." } */
  int unset;
  *x = unset; /* { dg-warning ".unset. is used uninitialized" } */
}

void
caller (int *p)
{
  int count;
#pragma starpu register p, count /* { dg-warning ".count. is used uninitialized" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One global is registered, and the other forgotten.  */
/* { dg-c-only } */

__attribute__ ((task)) void add (const float *x, float *y);

static float x[8], y[8];

int
main (void)
{
#pragma starpu register x
  add (x, y); /* { dg-warning "parameter 'y' of task 'add' has no extent" } */
#pragma starpu register y
  add (x, y);
  return y[5];
}

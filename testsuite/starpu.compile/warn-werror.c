/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a correct program may be told stays a warning under -Werror.  */
/* { dg-c-only } */
/* { dg-options "-Werror -fplugin-arg-starpu-no-warn=unregistered" } */

int gain;

__attribute__ ((task)) void
amplify (int *x, int *y) /* { dg-warning "missing-const" } */
{
  *y = *x * gain; /* { dg-warning "mutable-global" } */
}

__attribute__ ((task)) void
overruns (int x[4])
{
  x[4] = 0; /* { dg-error "past-extent" } */
}

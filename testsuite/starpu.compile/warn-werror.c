/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a correct program may be told stays a warning under -Werror.  */
/* { dg-options "-Werror -fplugin-arg-starpu-no-warn=unregistered" } */

int gain;

__attribute__ ((task)) void
amplify (int *x, int *y) /* { dg-warning "missing-const" } */
{
  *y = *x * gain; /* { dg-warning "mutable-global" } */
}

void
caller (int *x)
{
  int y;
  amplify (x, &y);
  y++; /* { dg-error "missing-wait" } */
}

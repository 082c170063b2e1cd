/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a correct program may be told stays a warning under -Werror.  A name that
   release 0.2 knew is still accepted.  */
/* { dg-c-only } */
/* { dg-options "-Werror -fplugin-arg-starpu-no-warn=unregistered" } */

int gain;
void elsewhere (void);

__attribute__ ((task)) void
amplify (int *x, const int *y)
{
  for (int i = 0; i < 4; i++)
    x[y[i]] = 1; /* { dg-warning "unbounded" } */
  gain++;         /* { dg-warning "serialised" } */
  elsewhere ();   /* { dg-warning "unseen" } */
}

__attribute__ ((task)) void
accumulates (__attribute__ ((output)) int x[1])
{
  x[0]++; /* { dg-error "output-read" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `verbose' prints footprints in the user's terms, and warnings name what costs
   parallelism.  */
/* { dg-c-only } */
/* { dg-options "-fplugin-arg-starpu-verbose" } */

#include <stdio.h>
#include <stdlib.h>

#define TASK __attribute__ ((task)) void

struct grid { int n; double *u; struct grid *next; };
int elsewhere (int), known (int) __attribute__ ((const));

TASK
smooth (struct grid *g, double *c, int lo, int hi, int m, int ld)
{
  for (int i = lo; i < hi; i++)
    for (int j = 0; j < m; j++)
      {
        double u = g->u[i - 1] + g->u[i] + g->u[i + 1]; /* { dg-message "reads g->u.lo - 1 .. hi." } */
        c[i * ld + j] = u; /* { dg-message "writes c.lo . ld .. m . lo . ld - 1., strided .hi - lo, ld." } */
      }
}

TASK
walk (struct grid *g)
{
  for (; g; g = g->next)
    known (g->n); /* { dg-warning "may read anywhere" } */
}

TASK
skip (struct grid *g, int n)
{
  for (int i = 0; i < n; i++)
    g = g->next; /* { dg-warning "may read anywhere" } */
}

TASK draw (int *x) { *x = rand (); } /* { dg-warning "take turns, as each uses the state of rand" } */
TASK say (int x) { printf ("%d\n", x); } /* { dg-warning "each uses the stream stdout" } */
TASK complain (int x) { fprintf (stderr, "%d\n", x); }
TASK ask (int *x) { *x = elsewhere (1); } /* { dg-warning "calls 'elsewhere', whose body" } */
TASK ask_again (int *x) { *x = elsewhere (2); }

TASK
unknown_count (int *x)
{
#pragma starpu writes x, known (1) /* { dg-error "cannot be evaluated" } */
}

/* Extents and modes that cannot be honoured.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-c-only } */
/* { dg-options "-Wno-vla-parameter -Wno-array-parameter" } */

#define TASK __attribute__ ((task))
#define REDUCE(operation) __attribute__ ((reduction (operation)))

int impure (int);
volatile int changing;
struct shape
{
  int n;
};
struct opaque;

TASK void a (int n, int x[n++]) {} /* { dg-error "has side effects" } */
TASK void b (int n, int x[impure (n)]); /* { dg-error "has side effects" } */
TASK void c (int x[changing]);          /* { dg-error "has side effects" } */
TASK void d (int n, int x[2][n = 3]) {} /* { dg-error "has side effects" } */
TASK void e (int n, int x[(impure (0), n)]);    /* { dg-error "has side effects" } */
TASK void f (const int n[1], int x[*n]); /* { dg-error "reads a buffer" } */
TASK void g (int n[2], int x[2][n[1]]) {} /* { dg-error "reads a buffer" } */
TASK void h (struct shape s[1], int x[s->n]); /* { dg-error "reads a buffer" } */
TASK void i (const char s[8], int x[__builtin_strlen (s)]); /* { dg-error "reads a buffer" } */
TASK void j (int n, int x[n][*]);          /* { dg-error "inner bound" } */
TASK void too_large (int x[1L << 40][1L << 20], int y[1]) {}

TASK void k (int n, int m, int x[n]);
void k (int n, int m, int x[m]); /* { dg-error "disagree" } */
void l (int x[4]);
TASK void l (int x[5]) {} /* { dg-error "disagree" } */
TASK void m (int n, int x[2][n]);
void m (int n, int x[2][n + 1]) {} /* { dg-error "disagree" } */
TASK __attribute__ ((access (read_write, 2, 1))) void n (int k, struct opaque *x); /* { dg-error "size is not known" } */

TASK void o (REDUCE ("&") float x[1]); /* { dg-error "not integers" } */
TASK void p (REDUCE ("min") _Complex float x[1]); /* { dg-error "no order" } */
TASK void q (REDUCE ("+") struct shape x[1]); /* { dg-error "use 'commute'" } */
TASK void r (REDUCE ("+") void *x);           /* { dg-error "use 'commute'" } */
TASK void s (REDUCE ("+") int x[1]);
void s (REDUCE ("*") int x[1]); /* { dg-error "conflict" } */

/* These agree.  */
TASK void same (unsigned n, unsigned m, int x[2 * n - 2], int y[n][m - 1]);
void same (unsigned a, unsigned b, int x[2 * (a - 1)], int y[a][b - 1]) {}
TASK void cast (int n, int m, int x[n * m]);
void cast (int n, int m, int x[(long)n * m]) {}

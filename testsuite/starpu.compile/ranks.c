/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The clauses for several ranks.  */

int owner (int);

void
f (int *p, int n, double d)
{
  int a[4];
#pragma starpu initialize distributed
#pragma starpu register a, owner(n % 2)
#pragma starpu register p n, owner(owner (n))
#pragma starpu register p, (owner (n))
#pragma starpu initialize distribted /* { dg-error "did you mean 'distributed'" } */
#pragma starpu initialize distributed 2 /* { dg-error "surplus operand" } */
#pragma starpu register p, owner(0) /* { dg-error "needs a count" } */
#pragma starpu register p, owner(0), n /* { dg-error "misplaced clause" } */
#pragma starpu register p, n, owner() /* { dg-error "missing operand" } */
#pragma starpu register p, n, owner(0, 1) /* { dg-error "surplus operand" } */
#pragma starpu register p, n, owner(d) /* { dg-error "integer as its owner" } */
}

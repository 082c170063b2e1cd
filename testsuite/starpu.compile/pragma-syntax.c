/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A mistake in an operand is reported at its line, and spoils nothing
   after it.  */
/* { dg-do compile } */

void
operands (float *p)
{
#pragma starpu register undeclared, 4 /* { dg-error "undeclared" } { dg-error "expected|wrong number" "the cast around it" { target c++ } } */
#pragma starpu register p, no_count /* { dg-error "no_count" } */
#pragma starpu register p, (4 /* { dg-error "unbalanced" } */
#pragma starpu unregister p) /* { dg-error "unbalanced" } */
#pragma starpu register p, 4; /* { dg-error "semicolon" } */
#pragma starpu register p, 4
}

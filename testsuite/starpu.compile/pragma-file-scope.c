/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pragmas that are statements have no place outside a function.  */
/* { dg-do compile } */

float array[8];

#pragma starpu initialize /* { dg-error "inside a function" "" { target c } } { dg-error "" "syntax" { target c++ } } */
#pragma starpu register array /* { dg-error "inside a function" "" { target c } } { dg-error "" "syntax" { target c++ } } */
#pragma starpu wait /* { dg-error "inside a function" "" { target c } } { dg-error "" "syntax" { target c++ } } */

struct record
{
  int field;
#pragma starpu shutdown /* { dg-error "inside a function" "" { target c } } { dg-error "" "syntax" { target c++ } } */
};

void
function (void)
{
#pragma starpu register array
}

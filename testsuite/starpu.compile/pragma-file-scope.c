/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pragmas that are statements have no place outside a function.  */
/* { dg-do compile } */

float array[8];

#pragma starpu initialize /* { dg-error "function" } */
#pragma starpu register array /* { dg-error "function" } */
#pragma starpu wait /* { dg-error "function" } */

struct record
{
  int field;
#pragma starpu shutdown /* { dg-error "function" } */
};

void
function (void)
{
#pragma starpu register array
}

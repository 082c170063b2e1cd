/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The classic plugin's test pragmas are ignored, wherever they are.  */
/* { dg-do compile } */

#pragma starpu hello /* { dg-warning "hello.*\\\[starpu: ignored-pragma\\\]" } */
#pragma starpu add_target "opencl" /* { dg-warning "add_target.*\\\[starpu: ignored-pragma\\\]" } */

void
function (int n)
{
#pragma starpu debug_tree n /* { dg-warning "debug_tree.*\\\[starpu: ignored-pragma\\\]" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `verbose' notes each task's implementations and buffers, and each call.  */
/* { dg-do compile } */
/* { dg-options "-fplugin-arg-starpu-verbose" } */

void blend (int n, const float *x, float *y, __attribute__ ((output)) float *z) __attribute__ ((task)); /* { dg-message "'x': read," } */
/* { dg-message "'y': read and write" "" { target *-*-* } .-1 } */
/* { dg-message "'z': write only" "" { target *-*-* } .-2 } */
__attribute__ ((task_implementation ("cpu", blend))) void blend_cpu (int n, const float *x, float *y, float *z) {} /* { dg-message "blend.*'cpu' implementation.*blend_cpu" } */

void ordinary (void);

void
caller (float *p)
{
  blend (1, p, p, p); /* { dg-message "call.*blend" } */
  ordinary (); /* { dg-bogus "call" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A nested function needs its parent's frame, which may be gone.  */
/* { dg-do compile } */
/* { dg-c-only } */
/* { dg-options "-std=gnu11" } */

void
outer (int captured)
{
  __attribute__ ((task)) void nested (int *cell) { *cell = captured; } /* { dg-error "nested" } */
  nested (0);
}

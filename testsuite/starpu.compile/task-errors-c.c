/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tasks that only C can spell.  */
/* { dg-do compile } */
/* { dg-c-only } */
/* { dg-options "-std=gnu11" } */

void unprototyped () __attribute__ ((task)); /* { dg-error "prototype" } */

void
outer (int captured)
{
  __attribute__ ((task)) void nested (int *cell) { *cell = captured; } /* { dg-error "nested" } */
  nested (0);
}

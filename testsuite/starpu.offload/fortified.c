/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The C library's checked wrappers do not keep a task from being offloaded.  */
/* { dg-options "-O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" } */

#include <string.h>

__attribute__ ((task, offload)) void
move (int n, int *from, int *to)
{
  memcpy (to, from, n * sizeof *to);
  memset (from, 0, n * sizeof *from);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `include-dir' includes that folder's starpu.h before the first line.  */
/* { dg-do compile } */
/* { dg-options "-fplugin-arg-starpu-include-dir=$srcdir/$subdir/aux/include" } */

int included[INCLUDED_BY_PLUGIN];

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An `include-dir' with no starpu.h is named in the error.  */
/* { dg-do compile } */
/* { dg-options "-fplugin-arg-starpu-include-dir=absent" } */
/* { dg-error "absent/starpu.h" "" { target *-*-* } 0 } */

int nonempty;

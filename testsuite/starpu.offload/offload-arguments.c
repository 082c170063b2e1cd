/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of the generator's arguments.  */

/* { dg-options "-fplugin-arg-starpu-dump" } */
/* { dg-error "dump.*value" "" { target *-*-* } 0 } */

/* { dg-options "-fplugin-arg-starpu-offload=yes" } */
/* { dg-error "offload.*value" "" { target *-*-* } 0 } */

int nonempty;

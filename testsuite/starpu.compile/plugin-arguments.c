/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of the plugin's arguments.  */
/* { dg-do compile } */

/* { dg-options "-fplugin-arg-starpu-verbos" } */
/* { dg-error "verbos.*did you mean .verbose." "" { target *-*-* } 0 } */

/* { dg-options "-fplugin-arg-starpu-frobnicate" } */
/* { dg-error "frobnicate" "" { target *-*-* } 0 } */

/* { dg-options "-fplugin-arg-starpu-verbose=yes" } */
/* { dg-error "verbose.*value" "" { target *-*-* } 0 } */

/* { dg-options "-fplugin-arg-starpu-include-dir" } */
/* { dg-error "include-dir.*value" "" { target *-*-* } 0 } */

/* { dg-options "-fplugin-arg-starpu-opencl-include-dir=" } */
/* { dg-error "opencl-include-dir.*value" "" { target *-*-* } 0 } */

/* { dg-options "-fplugin-arg-starpu-no-warn" } */
/* { dg-error "no-warn.*value" "" { target *-*-* } 0 } */

/* A warning that we do not know is ignored.  */
/* { dg-options "-fplugin-arg-starpu-no-warn=pragma-bdy" } */

int nonempty;

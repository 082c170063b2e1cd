/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Under the argument `offload', the attribute still makes a refusal an error.  */
/* { dg-options "-fplugin-arg-starpu-offload" } */

int counter __attribute__ ((untracked));

__attribute__ ((task, offload)) void refused (int *x) { *x = counter; } /* { dg-error "cannot offload task" } */

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A folder for `dump' that cannot be made.  */
/* { dg-options "-fplugin-arg-starpu-dump=/dev/null/kernels" } */

__attribute__ ((task, offload)) void clear (int n, int *x) { for (int i = 0; i < n; i++) x[i] = 0; } /* { dg-error "cannot write '/dev/null/kernels/clear" } */

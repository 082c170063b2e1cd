/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A launch for a target that StarPU lacks is left out.  */
/* { dg-do assemble } */

__attribute__ ((task)) void
work (int n, float *x)
{
}

__attribute__ ((task_implementation ("cuda", work))) static void
on_device (int n, float *x) /* { dg-message "left out" "" { target no-cuda } } */
{
#pragma starpu launch "aux/kernels.cu", "fits", global(n)
}

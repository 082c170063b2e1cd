/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is known of a CUDA kernel when its launch is compiled.  */
/* { dg-do compile } */
/* { dg-c-only } */
/* { dg-require cuda } */

__attribute__ ((task)) void work (int n, float *x);

__attribute__ ((task_implementation ("cuda", work))) void
on_device (int n, float *x)
{
#pragma starpu launch "aux/kernels.cu", "fits", global(n)
#pragma starpu launch "aux/kernels.cu", "picked", global(n)
#pragma starpu launch "aux/kernels.cu", "space::generic<float>", global(n)
#pragma starpu launch "aux/kernels.cu", "alike", global(n) /* { dg-error "overloaded" } */
#pragma starpu launch "aux/kernels.cu", "fewer", global(n) /* { dg-error "has 1 parameters.* has 2" } */
#pragma starpu launch "aux/kernels.cu", "wider", global(n) /* { dg-error "'n' has 4 bytes, but 8" } */
#pragma starpu launch "aux/kernels.cu", "fit", global(n) /* { dg-error "no CUDA kernel named 'fit'" } */
/* { dg-message "its kernels are .*'fits'" "" { target *-*-* } .-1 } */
#pragma starpu launch "aux/kernels.cu", "fits", global(n, n), local(64, 32) /* { dg-error "1024" } */
#pragma starpu launch "aux/wrong.cu", "k", global(n) /* { dg-error "wrong.cu" } */
/* { dg-message "wrong.cu.2.: error.*undeclared" "" { target *-*-* } .-1 } */
#pragma starpu launch "aux/wrong.ptx", "k", global(n) /* { dg-error "wrong.ptx" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of `#pragma starpu launch'.  */
/* { dg-do compile } */
/* { dg-require opencl } */

__attribute__ ((task)) void
work (int n, float *x)
{
#pragma starpu launch "aux/kernel.cl", "k", global(n) /* { dg-error "task_implementation" } */
}

void
ordinary (int n)
{
#pragma starpu launch "aux/kernel.cl", "k", global(n) /* { dg-error "task_implementation" } */
}

__attribute__ ((task_implementation ("opencl", work))) void
on_device (int n, float *x)
{
#pragma starpu launch /* { dg-error "missing operand" } */
#pragma starpu launch "aux/kernel.cl", "k" /* { dg-error "missing operand" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n), /* { dg-error "missing operand" } */
#pragma starpu launch n, "k", global(n) /* { dg-error "file is not a string" } */
#pragma starpu launch "kernel.txt", "k", global(n) /* { dg-error "not a .cl" } */
#pragma starpu launch "aux/kernel.cl", k, global(n) /* { dg-error "kernel is not named" } */
#pragma starpu launch "aux/kernel.cl", "", global(n) /* { dg-error "kernel is not named" } */
#pragma starpu launch "aux/kernel.cl", "k", globl(n) /* { dg-error "global" } */
#pragma starpu launch "aux/kernel.cl", "k", global /* { dg-error "missing size" } */
#pragma starpu launch "aux/kernel.cl", "k", global() /* { dg-error "missing size" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n,) /* { dg-error "missing operand" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n) local(1) /* { dg-error "missing comma" } */
#pragma starpu launch "aux/kernel.cl", "k", local(1) /* { dg-error "missing 'global'" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n), global(n) /* { dg-error "repeated" } */
#pragma starpu launch "aux/kernel.cl", "k", global(1, 2, 3, 4) /* { dg-error "more than three" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n, n), local(1) /* { dg-error "different numbers" } */
#pragma starpu launch "aux/kernel.cl", "k", global(x) /* { dg-error "integer" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n), local(0.5) /* { dg-error "integer" } */
#pragma starpu launch "aux/kernel.cl", "k", global(-1) /* { dg-error "at least 0" } */
#pragma starpu launch "aux/kernel.cl", "k", global(n), local(2 - 2) /* { dg-error "at least 1" } */
#pragma starpu launch "aux/kernel.cl", "k", global(unknown) /* { dg-error "unknown" } */
#pragma starpu launch "aux/absent.cl", "k", global(n) /* { dg-error "absent.cl.*not found" } */
#pragma starpu launch "aux/includes-absent.cl", "k", global(n) /* { dg-error "includes 'nowhere.cl'" } */
#pragma starpu launch "kernel.cu", "k", global(n) /* { dg-error "is a 'opencl' implementation" } */
}

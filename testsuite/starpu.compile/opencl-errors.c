/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of `#pragma starpu opencl'.  */
/* { dg-do compile } */
/* { dg-require opencl } */

#define IMPLEMENTATION(target, name) \
  __attribute__ ((task)) void name##_task (float *x) {} \
  void name (float *x) __attribute__ ((task_implementation (target, name##_task)))

IMPLEMENTATION ("opencl", operands);
#pragma starpu opencl /* { dg-error "opencl" } */
#pragma starpu opencl operands /* { dg-error "opencl" } */
#pragma starpu opencl operands "aux/kernel.cl" /* { dg-error "opencl" } */
#pragma starpu opencl operands "aux/kernel.cl" "kernel_name" /* { dg-error "opencl" } */
#pragma starpu opencl operands "aux/kernel.cl" "kernel_name" 8 9 /* { dg-error "opencl|expected" } */
#pragma starpu opencl operands kernel "kernel_name" 8 /* { dg-error "file is not a string" } */
#pragma starpu opencl operands "aux/kernel.cl" kernel_name 8 /* { dg-error "kernel's name must be a string" } */
#pragma starpu opencl operands "aux/kernel.cl" 123 8 /* { dg-error "kernel's name must be a string" } */
#pragma starpu opencl operands, "aux/kernel.cl", 123, 8 /* { dg-error "kernel's name must be a string" } */
#pragma starpu opencl operands 123 "kernel_name" 8 /* { dg-error "file is not a string" } */
#pragma starpu opencl "operands" "aux/kernel.cl" "kernel_name" 8 /* { dg-error "opencl" } */

IMPLEMENTATION ("opencl", zero);
#pragma starpu opencl zero "aux/kernel.cl" "kernel_name" 0 /* { dg-error "work-items" } */
IMPLEMENTATION ("opencl", negative);
#pragma starpu opencl negative "aux/kernel.cl" "kernel_name" -8 /* { dg-error "work-items" } */
IMPLEMENTATION ("opencl", fraction);
#pragma starpu opencl fraction "aux/kernel.cl" "kernel_name" 2.5 /* { dg-error "work-items" } */

IMPLEMENTATION ("opencl", missing);
#pragma starpu opencl missing "aux/absent.cl" "kernel_name" 8 /* { dg-error "absent.cl" } */
IMPLEMENTATION ("opencl", empty);
#pragma starpu opencl empty "aux/empty.cl" "kernel_name" 8 /* { dg-error "empty.cl.*empty" } */
IMPLEMENTATION ("opencl", folder);
#pragma starpu opencl folder "aux/include" "kernel_name" 8 /* { dg-error "aux/include" } */

void ordinary (float *x);
#pragma starpu opencl ordinary "aux/kernel.cl" "kernel_name" 8 /* { dg-error "ordinary.*implementation" } */
IMPLEMENTATION ("cpu", for_cpu);
#pragma starpu opencl for_cpu "aux/kernel.cl" "kernel_name" 8 /* { dg-error "for_cpu.*implementation" } */
#pragma starpu opencl undeclared "aux/kernel.cl" "kernel_name" 8 /* { dg-error "undeclared" } */

IMPLEMENTATION ("opencl", has_body);
void has_body (float *x) {}
#pragma starpu opencl has_body "aux/kernel.cl" "kernel_name" 8 /* { dg-error "already" } */

IMPLEMENTATION ("opencl", twice);
#pragma starpu opencl twice "aux/kernel.cl" "kernel_name" 8
#pragma starpu opencl twice "aux/kernel.cl" "kernel_name" 8 /* { dg-error "already" } */

IMPLEMENTATION ("opencl", misplaced);
void
function (void)
{
#pragma starpu opencl misplaced "aux/kernel.cl" "kernel_name" 8 /* { dg-error "file scope" } */
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `no-warn' silences the warnings that it names, and no other.  */
/* { dg-do compile } */
/* { dg-options "-fplugin-arg-starpu-no-warn=unknown-target -fplugin-arg-starpu-no-warn=no-implementation -fplugin-arg-starpu-no-warn=pragma-body -fplugin-arg-starpu-no-warn=ignored-pragma -fplugin-arg-starpu-no-warn=opencl-type" } */

#pragma starpu hello

void stranded (void) __attribute__ ((task));
__attribute__ ((task_implementation ("fpga", stranded))) void on_fpga (void) {}

__attribute__ ((task)) void extended (long double x) {}
__attribute__ ((task_implementation ("opencl", extended))) void extended_opencl (long double x) {}

void
function (int n)
{
  if (n)
#pragma starpu wait
  n++;
}

int calls;
__attribute__ ((task)) void still_warns (void) { calls++; } /* { dg-warning ".*\\\[starpu: serialised\\\]" } */

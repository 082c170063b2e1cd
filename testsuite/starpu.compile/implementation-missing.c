/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unknown targets, and tasks that they leave with nothing to run.  */
/* { dg-do compile } */

#define IMPLEMENTS(target, task) __attribute__ ((task_implementation (target, task)))

__attribute__ ((task)) void has_body (int n) {}
IMPLEMENTS ("gordon", has_body) void on_cell (int n) {} /* { dg-warning "gordon.*\\\[starpu: unknown-target\\\]" } */
IMPLEMENTS ("opnecl", has_body) void misspelt (int n) {} /* { dg-warning "did you mean .opencl..*\\\[starpu: unknown-target\\\]" } */

void public_task (int n) __attribute__ ((task)); /* { dg-warning "public_task.*\\\[starpu: no-implementation\\\]" } */
IMPLEMENTS ("fpga", public_task) void public_fpga (int n) {} /* { dg-warning "fpga.*\\\[starpu: unknown-target\\\]" } */

static void private_task (int n) __attribute__ ((task)); /* { dg-error "private_task.*implementation" } */
IMPLEMENTS ("fpga", private_task) void private_fpga (int n) {} /* { dg-warning "fpga.*\\\[starpu: unknown-target\\\]" } */

void
caller (void)
{
  private_task (1);
}

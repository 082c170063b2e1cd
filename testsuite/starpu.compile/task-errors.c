/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What cannot be a task, and tasks that nothing implements.  */
/* { dg-do compile } */

#define TASK __attribute__ ((task))

TASK int returns_value (int n) { return n; }
TASK int *returns_pointer (void) { return 0; }
void variadic (int, ...) TASK; /* { dg-error "variadic" } */
void with_argument (void) __attribute__ ((task (1))); /* { dg-error "wrong number of arguments" } */
void never_returns (void) TASK __attribute__ ((noreturn)); /* { dg-error "noreturn" } */

int variable TASK; /* { dg-error "function" } */
void (*function_pointer) (void) TASK; /* { dg-error "function" } */
typedef void function_type (void) TASK; /* { dg-error "function" } */
struct record { int field TASK; }; /* { dg-error "function" } */
void on_parameter (int n TASK); /* { dg-error "function" } */

static void unimplemented (int n) TASK; /* { dg-error "implementation" } */

/* Another file may define this one.  */
void elsewhere (int n) TASK;

void
caller (void)
{
  unimplemented (1);
  elsewhere (1);
}

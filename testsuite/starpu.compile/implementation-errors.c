/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of `task_implementation'.  */
/* { dg-do compile } */
/* { dg-options "-ftrack-macro-expansion=0" } */

#define IMPLEMENTS(...) __attribute__ ((task_implementation (__VA_ARGS__)))

__attribute__ ((task)) void scale (int n, const float *x, float *y) {}
void ordinary (int n, const float *x, float *y);
int variable;

void fewer (int n, const float *x) IMPLEMENTS ("cpu", scale); /* { dg-error "type" } */
void other_value (long n, const float *x, float *y) IMPLEMENTS ("cpu", scale); /* { dg-error "type" } */
void other_mode (int n, float *x, float *y) IMPLEMENTS ("cpu", scale); /* { dg-error "type" } */
int other_result (int n, const float *x, float *y) IMPLEMENTS ("cpu", scale); /* { dg-error "type" } */

typedef void signature (int n, const float *x, float *y);
signature of_ordinary IMPLEMENTS ("cpu", ordinary); /* { dg-error "not a task" } */
signature of_variable IMPLEMENTS ("cpu", variable); /* { dg-error "task" } */
signature of_string IMPLEMENTS ("cpu", "scale"); /* { dg-error "task" } */
signature of_undeclared IMPLEMENTS ("cpu", undeclared); /* { dg-error "undeclared" } */
signature numbered_target IMPLEMENTS (1, scale); /* { dg-error "string" } */
signature no_task IMPLEMENTS ("cpu"); /* { dg-error "wrong number of arguments" } */
signature surplus IMPLEMENTS ("cpu", scale, scale); /* { dg-error "wrong number of arguments" } */
signature also_task __attribute__ ((task)) IMPLEMENTS ("cpu", scale); /* { dg-error "task" } */
signature task_too IMPLEMENTS ("cpu", scale) __attribute__ ((task)); /* { dg-error "task" } */
int not_function IMPLEMENTS ("cpu", scale); /* { dg-error "function" } */

/* These differ from the task only in ways that do not count.  */
void equivalent (const int count, const float from[], float *__restrict to) IMPLEMENTS ("cpu", scale);
void equivalent (int, const float *, float *) IMPLEMENTS ("cpu", scale);

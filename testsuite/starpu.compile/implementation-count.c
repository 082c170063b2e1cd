/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A codelet has room for only so many implementations a target.  */
/* { dg-do compile } */

#define CPU(task) __attribute__ ((task_implementation ("cpu", task)))
#define FOUR(name, task) \
  CPU (task) void name##0 (void) {} CPU (task) void name##1 (void) {} \
  CPU (task) void name##2 (void) {} CPU (task) void name##3 (void) {}

/* StarPU's default limit is 4.  */
void full (void) __attribute__ ((task));
FOUR (fits, full)

void crowded (void) __attribute__ ((task)); FOUR (a, crowded) FOUR (b, crowded) FOUR (c, crowded) /* { dg-error "too many" } */

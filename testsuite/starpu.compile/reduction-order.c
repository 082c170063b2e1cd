/* What is said of reductions whose calls run in order.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-fplugin-arg-starpu-verbose" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unseen,unbounded" } */

#define TASK __attribute__ ((task)) void
#define REDUCE(operator) __attribute__ ((reduction (operator)))

TASK truncates (float x, REDUCE ("+") int *s) { *s += x; } /* { dg-warning "calls of task '.*truncates.*' run one after another, as it does more than accumulate into its 'reduction' buffer 's', whose value is converted to another type and back here" } */
/* { dg-message "each call gets the real value of 's'" "" { target *-*-* } .-1 } */
TASK narrows (float x, REDUCE ("+") double *s) { float t = *s; *s = t + x; } /* { dg-warning "another type" } */
TASK alternates (int x, REDUCE ("+") int *s) { *s = x - *s; } /* { dg-warning "another operator" } */
TASK divides (int x, REDUCE ("*") int *s) { *s /= x; } /* { dg-warning "another operator" } */

/* These are not surely mistakes, and get only a note.  */
float combine (float, float);
void update (float *);

TASK loses_nan (float x, REDUCE ("max") float *m) { *m = *m > x ? *m : x; } /* { dg-message "share 'm' run in order, as its value is replaced by a NaN" } */
TASK by_value (float x, REDUCE ("+") float *s) { *s = combine (*s, x); } /* { dg-message "run in order" } */
TASK unseen_way (REDUCE ("max") float *m) { update (m); } /* { dg-message "run in order, as its value is updated by code" } */
TASK may_reset (int first, REDUCE ("+") int *s) { if (first) *s = 0; ++*s; } /* { dg-message "run in order, as its value is overwritten" } */
TASK rotates (_Complex float z, REDUCE ("*") _Complex float *p) { *p *= z; } /* { dg-message "run in order, as its value is a complex product" } */

TASK unseen_sum (REDUCE ("+") float *s) { update (s); } /* { dg-bogus "run in order" } */
TASK beside_asm (int x, REDUCE ("+") int *s) { __asm__ volatile ("" : "+r"(x) : : "memory"); *s += x; } /* { dg-bogus "run in order" } */

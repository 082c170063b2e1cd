/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of `output', and pointers that a device could not follow.  */
/* { dg-do compile } */

#define TASK __attribute__ ((task))
#define OUTPUT __attribute__ ((output))

TASK void on_value (OUTPUT int n) {} /* { dg-error "pointer" } */
TASK void on_function_pointer (void (*f) (void) OUTPUT) {} /* { dg-error "pointer" } */
TASK void on_const (OUTPUT const int *x) {} /* { dg-error "const" } */
TASK void with_argument (int *x __attribute__ ((output (1)))) {} /* { dg-error "wrong number of arguments" } */
int *variable OUTPUT; /* { dg-error "parameter" } */
void function (int *x) OUTPUT; /* { dg-error "parameter" } */

struct node { struct node *next; };
struct wrapper { int n; struct { char *names[2]; } inner; };
struct callback { void (*function) (void); };

TASK void in_value (struct node n) {}
TASK void in_element (const struct node *list) {}
TASK void deep_inside (struct wrapper w) {}
TASK void is_element (float **rows) {}

/* Code is not data.  */
TASK void harmless (struct callback c, struct callback *table, float (*rows)[4]) {}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `registered' and `heap_allocated' are for complete, automatic arrays.  */
/* { dg-do compile } */

#define REGISTERED __attribute__ ((registered))
#define ON_HEAP __attribute__ ((heap_allocated))

int global[4] REGISTERED; /* { dg-error "local" } */
static int file_static[4] ON_HEAP; /* { dg-error "local" } */
void function (void) REGISTERED; /* { dg-error "local" } */
struct record { int field[4] ON_HEAP; }; /* { dg-error "local" } */
typedef int array_type[4] REGISTERED; /* { dg-error "local" } */

void
declarations (int parameter[4] REGISTERED) /* { dg-error "local" } */
{
  int scalar REGISTERED; /* { dg-error "array" } */
  int heap_scalar ON_HEAP; /* { dg-error "array" } */
  int *pointer REGISTERED; /* { dg-error "array" } */
  int *heap_pointer ON_HEAP; /* { dg-error "array" } */
  static int kept[4] REGISTERED; /* { dg-error "static" } */
  static int heap_kept[4] ON_HEAP; /* { dg-error "static" } */
  extern int outside[] REGISTERED; /* { dg-error "local" } */
  int incomplete[] ON_HEAP; /* { dg-error "size" } */
  int with_argument[4] __attribute__ ((registered (4))); /* { dg-error "wrong number of arguments" } */
}

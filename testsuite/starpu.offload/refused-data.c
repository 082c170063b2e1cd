/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Types, objects and statements that a device cannot have.  */
/* { dg-do compile } */
/* { dg-c-only } */

#define OFFLOAD __attribute__ ((task, offload))

int counter __attribute__ ((untracked));
extern const int unknown_table[4];
static const char huge_table[2000000] = { 1, [1999999] = 2 };
struct flags { unsigned low : 3; };
union either { int whole; float real; };
struct link { int *target; };
struct __attribute__ ((scalar_storage_order ("big-endian"))) swapped { int value; };

OFFLOAD void
reads_global (int *x)
{
  *x = counter; /* { dg-error "cannot offload task 'reads_global': .*global 'counter'" } */
}

OFFLOAD void
keeps_static (int *x)
{
  static int calls __attribute__ ((untracked));
  *x = calls++; /* { dg-error "global 'calls'" } */
}

OFFLOAD void
reads_unknown_table (int *x)
{
  *x = unknown_table[*x]; /* { dg-error "'unknown_table'.*known in this file" } */
}

OFFLOAD void
reads_huge_table (int *x)
{
  *x = huge_table[*x]; /* { dg-error "table of over" } */
}

OFFLOAD void
uses_long_double (double *x)
{
  long double wide = *x; /* { dg-error "'long double'" } */
  *x = wide * wide;
}

OFFLOAD void
uses_int128 (long *x)
{
  *x = (__int128)x[0] * x[1] >> 64; /* { dg-error "__int128" } */
}

OFFLOAD void
uses_complex (double *x)
{
  _Complex double z = *x; /* { dg-error "complex|Complex" } */
  *x = __real__ (z * z);
}

OFFLOAD void
uses_variable_array (int n, int *x)
{
  int kept[n]; /* { dg-error "local of variable size" } */
  kept[0] = *x;
  x[1] = kept[0];
}

OFFLOAD void
uses_volatile (volatile int *x)
{
  *x = 1; /* { dg-error "volatile" } */
}

OFFLOAD void
uses_bit_field (struct flags *x)
{
  x->low = 1; /* { dg-error "bit-field" } */
}

OFFLOAD void
uses_union (union either *x)
{
  x->whole = 1; /* { dg-error "union" } */
}

OFFLOAD void
uses_byte_order (struct swapped *x)
{
  x->value = 1; /* { dg-error "another byte order" } */
}

OFFLOAD void
follows_stored_pointer (struct link *x)
{
  for (int i = 0; i < 100; i++) *x[i].target = 1; /* { dg-error "pointer that is not into an array" } */
}

OFFLOAD void
puns (float *x)
{
  *(long *)x = 1; /* { dg-error "as another type" } */
}

OFFLOAD void
makes_pointer (long address, int *x)
{
  *x = *(int *)address; /* { dg-error "from a number" } */
}

OFFLOAD void
compares_unrelated (int *x)
{
  int first[2] = { 0 }, second[2] = { 0 };
  *x = first + *x < second; /* { dg-error "not into one array" } */
}

OFFLOAD void
points_to_either (int *x)
{
  int local = 0, *chosen = &local;
  if (*x)
    chosen = x; /* { dg-error "'chosen' may point to" } */
  *chosen = 1;
}

OFFLOAD void takes_void (void *x) { *(int *)x = 1; } /* { dg-error "'x' points to void" } */

OFFLOAD void takes_untracked (__attribute__ ((untracked)) int *x) { *x = 1; } /* { dg-error "'x' is untracked" } */

OFFLOAD void
jumps (int *x)
{
again:
  if (--*x)
    goto again; /* { dg-error "goto" } */
}

OFFLOAD void
assembles (int *x)
{
  __asm__ ("" : "+r"(*x)); /* { dg-error "asm|assembl" } */
}

static OFFLOAD void has_no_body (int *x); /* { dg-error "has no body" } */
static __attribute__ ((task_implementation ("cpu", has_no_body))) void on_cpu (int *x) { *x = 1; }

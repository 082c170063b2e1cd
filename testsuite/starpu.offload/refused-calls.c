/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls that a device cannot make are refused where they are.  */
/* { dg-do compile } */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#define OFFLOAD __attribute__ ((task, offload))

int elsewhere (int);

OFFLOAD void
prints (int *x)
{
  for (int i = 0; i < 99; i++)
    printf ("%d", x[i]); /* { dg-error "cannot offload task '.*prints.*'printf'.*no input or output" } */
}

OFFLOAD void
allocates (int *x)
{
  void *memory = malloc (*x); /* { dg-error "'malloc'.*cannot allocate" } */
  free (memory);
}

OFFLOAD void
asserts (int *x)
{
  assert (*x); /* { dg-error "'assert'.*-DNDEBUG" } */
}

OFFLOAD void
calls_unknown (int *x)
{
  *x = elsewhere (*x); /* { dg-error "'elsewhere'.*not defined in this file" } */
}

OFFLOAD void
calls_pointer (int (*function) (int), int *x)
{
  *x = function (*x); /* { dg-error "function pointer" } */
}

static int
factorial (int n)
{
  return n ? n * factorial (n - 1) : 1; /* { dg-error "'factorial' is called recursively" } */
}

OFFLOAD void recurses (int *x) { *x = factorial (*x); }

static int is_odd (int n);
static int is_even (int n) { return !n || is_odd (n - 1); }
static int is_odd (int n) { return n && is_even (n - 1); } /* { dg-error "'is_even' is called recursively" } */

OFFLOAD void recurses_in_turn (int *x) { *x = is_even (*x); }

OFFLOAD void
calls_itself (int n, int *x)
{
  if (n)
    calls_itself (n - 1, x); /* { dg-error "'calls_itself' is called recursively" } */
}

static void
complain (void)
{
  puts ("no"); /* { dg-error "task '.*prints_in_helper.*'puts'" } */
}

OFFLOAD void prints_in_helper (int *x) { if (*x) complain (); }

OFFLOAD void
waits (int *x)
{
  *x = 1;
#pragma starpu wait /* { dg-error "pragma other than 'parallel'" } */
}

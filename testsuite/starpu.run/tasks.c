/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every way to declare and call a task, and bodies that are awkward to move
   into another function.  */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=serialised" } */

#include "aux/check.h"
#include <string.h>

static int calls;

__attribute__ ((task)) static void
no_parameters (void)
{
  __atomic_add_fetch (&calls, 1, __ATOMIC_SEQ_CST);
}

void marked_on_declaration (int *, int) __attribute__ ((__task__));
static void marked_on_definition (int *cell, int digit);
static void defined_after_use (int *cell, int digit) __attribute__ ((task));

void
marked_on_declaration (int *cell, int digit)
{
  linger ();
  *cell = *cell * 10 + digit;
}

__attribute__ ((task)) static void
marked_on_definition (int *cell, int digit)
{
  *cell = *cell * 10 + digit;
}

typedef void append_function (int *, int);
static append_function declared_by_typedef __attribute__ ((task));

static void
declared_by_typedef (int *cell, int digit)
{
  *cell = *cell * 10 + digit;
}

__attribute__ ((task)) static inline void
declared_inline (int *cell, int digit)
{
  *cell = *cell * 10 + digit;
}

static append_function *volatile through_pointer = marked_on_declaration;

static void
check_calls (void)
{
  int cell[1] = { 0 };
  int digit = 1;
#pragma starpu register cell
  marked_on_declaration (cell, digit++);
  marked_on_definition (cell, digit++);
  defined_after_use (cell, digit++);
  declared_by_typedef (cell, digit++);
  through_pointer (cell, digit++);
  declared_inline (cell, digit++);
  digit == 7 ? (*marked_on_definition) (cell, 7) : no_parameters ();
#pragma starpu unregister cell
  CHECK (cell[0] == 1234567);

  for (int i = 0; i < 500; i++)
    no_parameters ();
#pragma starpu wait
  CHECK (calls == 500);
}

static void
defined_after_use (int *cell, int digit)
{
  *cell = *cell * 10 + digit;
}

__attribute__ ((task)) static void
awkward_body (int n, int *results)
{
  static int visits;
  int *alias = &n;
  int scratch[n];

  CHECK (strcmp (__func__, "awkward_body") == 0);
  results[0] = ++visits;
  if (n == 1)
    return;
  for (int i = 0; i < n; i++)
    scratch[i] = i * i;
  --*alias;
  results++;
again:
  switch (n)
    {
    case 0:
      break;
    default:
      *results += scratch[n--];
      goto again;
    }
}

static void
check_body (void)
{
  int results[2] = { 0, 0 };
#pragma starpu register results
  awkward_body (4, results);
  awkward_body (1, results);
#pragma starpu unregister results
  CHECK (results[0] == 2 && results[1] == 1 + 4 + 9);
}

__attribute__ ((task)) static void
count_down (int *cell, int digit)
{
  if (digit == 0)
    return;
  marked_on_declaration (cell, digit);
#pragma starpu wait
  CHECK (*cell % 10 == digit);
  count_down (cell, digit - 1);
}

static void
check_nesting (void)
{
  int cell[1] = { 0 };
#pragma starpu register cell
  count_down (cell, 4);
  marked_on_definition (cell, 9);
#pragma starpu unregister cell
  CHECK (cell[0] == 43219);
}

int
main (void)
{
  check_calls ();
  check_body ();
  check_nesting ();
  return 0;
}

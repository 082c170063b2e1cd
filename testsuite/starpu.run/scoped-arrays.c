/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every way out of a scope waits for its arrays' tasks, unregisters them and
   frees them.  */
/* { dg-do run } */

#include "aux/heap-census.h"
#include <stdint.h>
#include <string.h>

#define REGISTERED __attribute__ ((registered))
#define ON_HEAP __attribute__ ((heap_allocated))

static int finished;

__attribute__ ((task)) static void
increment (int n, int *values)
{
  linger ();
  for (int i = 0; i < n; i++)
    values[i]++;
  __atomic_add_fetch (&finished, 1, __ATOMIC_SEQ_CST);
}

enum way_out
{
  FALL_OFF,
  BREAK,
  CONTINUE,
  GOTO,
  RETURN,
  WAYS_OUT
};

static int
leave_by (int way, int n)
{
  for (int once = 0; once < 1; once++)
    {
      int fixed[4] REGISTERED = { 0 };
      int variable[n] REGISTERED;
      {
        int both[N] REGISTERED ON_HEAP;
        int variable_both[n] ON_HEAP REGISTERED;
        CHECK_HEAP (2);
        CHECK (sizeof both == N * sizeof (int));
        CHECK (sizeof variable_both == n * sizeof (int));
        increment (4, fixed);
        increment (0, variable);
        increment (0, both);
        increment (0, variable_both);
        if (way == BREAK)
          break;
        if (way == CONTINUE)
          continue;
        if (way == GOTO)
          goto out;
        if (way == RETURN)
          return way;
      }
      CHECK_HEAP (0);
    }
out:
  return way;
}

/* The value is computed before the array goes.  */
static int
return_element (void)
{
  int values[N] ON_HEAP = { 1, 2, 3 };
  return values[2] + values[N - 1];
}

static void
check_initializers (void)
{
  int first[3] REGISTERED = { 1, 2, 3 }, plain[3] = { 7, 8, 9 };
  int deduced[] __attribute__ ((__registered__, __heap_allocated__)) = { 4, 5 };
  char text[] ON_HEAP = "text";
  int matrix[2][3] REGISTERED ON_HEAP = { { 0 }, { 10, 20, 30 } };
  char aligned[10] ON_HEAP __attribute__ ((aligned (256)));
  volatile uintptr_t address = (uintptr_t)aligned;

  increment (3, first);
  increment (2, deduced);
  increment (3, matrix[1]);
#pragma starpu acquire first
#pragma starpu acquire deduced
#pragma starpu acquire matrix
  printf ("%d %d %d %d %s\n", first[2], plain[2], deduced[1], matrix[1][2],
          text);
  CHECK (address % 256 == 0 && (void *)&matrix == (void *)&matrix[0][0]);
#pragma starpu release first
#pragma starpu release deduced
#pragma starpu release matrix
}

static void
check_unusual_scopes (void)
{
  int passes = 0;
  finished = 0;

  for (int in_loop_head[N] REGISTERED ON_HEAP = { 0 }; passes < 2; passes++)
    increment (N, in_loop_head);
  CHECK (finished == 2);
  CHECK_HEAP (0);

  int result = ({
    int in_expression[N] REGISTERED ON_HEAP = { 0 };
    increment (N, in_expression);
    5;
  });
  CHECK (finished == 3 && result == 5);
  CHECK_HEAP (0);

  {
  again:;
    int jumped_back_over[N] REGISTERED ON_HEAP = { 0 };
    CHECK_HEAP (1);
    increment (N, jumped_back_over);
    if (++passes < 4)
      goto again;
  }
  CHECK (finished == 5);
  CHECK_HEAP (0);
}

/* A task's own scratch array, handed to the tasks that it calls.  */
__attribute__ ((task)) static void
use_scratch (int *result)
{
  int scratch[8] REGISTERED ON_HEAP = { 41 };
  increment (1, scratch);
#pragma starpu acquire scratch
  *result = scratch[0];
#pragma starpu release scratch
}

static void
check_inside_task (void)
{
  int result[1] REGISTERED;
  use_scratch (result);
#pragma starpu acquire result
  CHECK (result[0] == 42);
#pragma starpu release result
}

static void
check_larger_than_stack (void)
{
#ifdef STARPU_GCC_PLUGIN
  volatile char huge[256 << 20] ON_HEAP;
  huge[0] = 1;
  huge[sizeof huge - 1] = 1;
  CHECK (huge[0] + huge[sizeof huge - 1] == 2);
#endif
}

int
main (void)
{
  START_HEAP_CENSUS ();
  for (int way = 0; way < WAYS_OUT; way++)
    {
      finished = 0;
      CHECK (leave_by (way, N) == way);
      CHECK (finished == 4);
      CHECK_HEAP (0);
    }
  CHECK (return_element () == 3);
  check_initializers ();
  check_unusual_scopes ();
  check_inside_task ();
  check_larger_than_stack ();
  return 0;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for the runtime, to see what histories are keyed on.  Each task's
   name ends with the numbers of the integers that size its loops.  This prints
   the hashes of the implementations of hashed_0.  */

#include <assert.h>
#include <math.h>
#include <starpu-gcc-abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TASK __attribute__ ((task))
#ifndef STEP
#define STEP 1
#endif
#ifndef UNRELATED
#define UNRELATED 1
#endif

static int
fill (int *out, int count, int value)
{
  for (int i = 0; i < count; i += STEP)
    out[i] = value;
  return value;
}

static int
fibonacci (int n, int base)
{
  return n < 2 ? base : fibonacci (n - 1, base) + fibonacci (n - 2, base);
}

struct options
{
  int seed;
  int rounds;
};

TASK void
seeded_0 (int n, unsigned seed, int at, int *out)
{
  for (int i = 0; i < n; i++)
    out[at] += (seed = seed * 5 + 1) & 1 ? UNRELATED : (int)sqrt (seed);
}

TASK void
bounds_01 (int from, int to, int value, int *out)
{
  int end = 2 * to;
  for (int i = from; i < end; i++)
    out[i] = value;
}

TASK void
subscript_ (int row, int *starts)
{
  while (starts[row] < starts[row + 1])
    starts[row]++;
}

TASK void
callee_1 (int value, int n, int *out)
{
  fill (out, n + 1, value);
}

TASK void
recursive_0 (int n, int base, int *out)
{
  *out = fibonacci (n, base);
}

TASK void
unknown_1 (int value, int delay, int *out)
{
  assert (value > 0);
  usleep (delay);
  *out = value;
}

TASK void
breaking_0 (int limit, int value, int *out)
{
  for (int i = 0;; i++)
    {
      if (i > limit)
        break;
      *out += value;
    }
}

TASK void
chosen_0 (int is_long, int value, int *out)
{
  int n = 10;
  if (is_long)
    n = 1000;
  while (n-- > 0)
    *out += value;
}

TASK void
member_1 (struct options given, int *out)
{
  for (int i = 0; i < given.rounds; i++)
    *out += given.seed;
}

#ifdef __cplusplus
TASK void
lambda_0 (int n, int value, int *out)
{
  auto repeat = [&] (int amount) {
    for (int i = 0; i < n; i++)
      *out += amount;
  };
  repeat (value);
}
#endif

TASK void
hashed_0 (int n, int *out)
{
  assert (n > 0);
  fill (out, n, 1);
}

#ifdef KERNELS
__attribute__ ((task_implementation ("opencl", hashed_0))) void
hashed_opencl (int n, int *out)
{
#pragma starpu launch KERNELS, "fill", global(n)
}
#endif

static void
check_sizes (const struct starpu_gcc_task *task)
{
  const struct starpu_gcc_implementation *body = task->implementations[0];
  char found[10] = "";
  for (size_t i = 0; i < body->loop_size_count; i++)
    found[i] = (char)('0' + body->loop_sizes[i]->offset / sizeof (int));
  if (strcmp (found, strchr (task->name, '_') + 1) != 0)
    fprintf (stderr, "%s is sized by '%s'\n", task->name, found);
}

void
starpu_gcc_add_unit (struct starpu_gcc_unit *unit)
{
  for (size_t i = 0; i < unit->task_count; i++)
    {
      const struct starpu_gcc_task *task = unit->tasks[i];
      check_sizes (task);
      if (strcmp (task->name, "hashed_0") == 0)
        for (size_t j = 0; j < task->implementation_count; j++)
          printf ("%llx\n",
                  (unsigned long long)task->implementations[j]->body_hash);
    }
}

void
starpu_gcc_remove_unit (struct starpu_gcc_unit *unit)
{
  (void)unit;
}

int
main (void)
{
  return 0;
}

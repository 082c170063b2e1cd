/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each implementation lands in the codelet and works; a call runs just one.  */
/* { dg-do run } */
/* { dg-no-oracle } */

#include "aux/check.h"
#include <starpu-gcc.h>
#include <starpu.h>
#include <string.h>

#define CPU(task) __attribute__ ((task_implementation ("cpu", task)))

static void bodiless (int *cell, int amount) __attribute__ ((task));
static void bodiless_cpu (int *, int)
    __attribute__ ((__task_implementation__ ("cpu", bodiless)));

static void
bodiless_cpu (int *cell, int amount)
{
  *cell += amount;
}

/* Each implementation counts its runs in an element of its own.  */
__attribute__ ((task)) static void
tally (int *runs)
{
  runs[0]++;
}

CPU (tally) static void tally_second (int *runs) { runs[1]++; }

static void tally_third (int *runs) CPU (tally);

/* One function may serve two tasks.  */
static void alias (int *runs) __attribute__ ((task));
static void tally_third (int *runs) CPU (alias);

static void
tally_third (int *runs)
{
  runs[2]++;
}

static unsigned chosen;

static int
only_chosen (unsigned worker, struct starpu_task *task, unsigned implementation)
{
  (void)worker;
  (void)task;
  return implementation == chosen;
}

int
main (void)
{
  int cell[1] = { 0 }, runs[3] = { 0, 0, 0 };

  /* An implementation remains an ordinary function.  */
  bodiless_cpu (cell, 1);
  CHECK (cell[0] == 1);

#pragma starpu register cell
  bodiless (cell, 10);
#pragma starpu unregister cell
  CHECK (cell[0] == 11);

#pragma starpu register runs
  for (int i = 0; i < 30; i++)
    tally (runs);
#pragma starpu acquire runs
  CHECK (runs[0] + runs[1] + runs[2] == 30);
  memset (runs, 0, sizeof runs);
#pragma starpu release runs

  struct starpu_codelet *codelet = starpu_gcc_codelet (tally);
  CHECK (codelet->cpu_funcs[2] && !codelet->cpu_funcs[3]);
  CHECK (!codelet->opencl_funcs[0] && !codelet->cuda_funcs[0]);
  codelet->can_execute = only_chosen;
  for (chosen = 0; chosen < 3; chosen++)
    {
      CHECK (
          starpu_task_insert (codelet, STARPU_RW, starpu_gcc_handle (runs), 0)
          == 0);
#pragma starpu wait
    }
  alias (runs);
#pragma starpu unregister runs
  CHECK (runs[0] == 1 && runs[1] == 1 && runs[2] == 2);
  return 0;
}

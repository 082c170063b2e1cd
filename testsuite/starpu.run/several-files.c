/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tasks and their implementations, spread over files.  */
/* { dg-do run } */
/* { dg-no-oracle } */
/* { dg-additional-sources "aux/several-files-first.c" } */
/* { dg-additional-sources "aux/several-files-second.c" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/several-files.h"
#include "aux/check.h"
#include <starpu-gcc.h>
#include <starpu.h>

void append_unannounced (int *cell, int digit);

static unsigned chosen;

static int
only_chosen (unsigned worker, struct starpu_task *task, unsigned implementation)
{
  (void)worker, (void)task;
  return implementation == chosen;
}

static void
run_both_implementations (struct starpu_codelet *codelet, int *runs)
{
  CHECK (codelet->cpu_funcs[1] && !codelet->cpu_funcs[2]);
  codelet->can_execute = only_chosen;
  for (chosen = 0; chosen < 2; chosen++)
    {
      CHECK (
          starpu_task_insert (codelet, STARPU_RW, starpu_gcc_handle (runs), 0)
          == 0);
#pragma starpu wait
    }
}

int
main (void)
{
  int cell[1] = { 0 }, runs[2] = { 0, 0 };
#pragma starpu register cell
  call_first_namesake (cell);
  call_second_namesake (cell);
  append (cell, 3);
  append_unannounced (cell, 4);
#pragma starpu unregister cell
  CHECK (cell[0] == 1234);

#pragma starpu register runs
  tally (runs);
  tally_privately (runs);
#pragma starpu acquire runs
  CHECK (runs[0] + runs[1] == 11);
  runs[0] = runs[1] = 0;
#pragma starpu release runs
  run_both_implementations (starpu_gcc_codelet (tally), runs);
  run_both_implementations (starpu_gcc_codelet (tally_privately), runs);
#pragma starpu unregister runs
  CHECK (all_equal (runs, 2, 11));
  return 0;
}

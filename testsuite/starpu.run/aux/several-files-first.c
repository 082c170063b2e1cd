/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "several-files.h"
#include <starpu.h>

void
tally_first (int *runs)
{
  runs[0]++;
}

__attribute__ ((task_implementation ("cpu", tally_privately))) static void
private_tally (int *runs)
{
  runs[0] += 10;
}

__attribute__ ((task)) static void
namesake (int *cell)
{
  *cell = *cell * 10 + 1;
}

void
call_first_namesake (int *cell)
{
  namesake (cell);
}

void
append (int *cell, int digit)
{
  *cell = starpu_worker_get_id () < 0 ? -1 : *cell * 10 + digit;
}

/* The other files are not told that this is a task.  */
__attribute__ ((task)) void
append_unannounced (int *cell, int digit)
{
  *cell = starpu_worker_get_id () < 0 ? -1 : *cell * 10 + digit;
}

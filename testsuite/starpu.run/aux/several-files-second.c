/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "several-files.h"

void
tally_second (int *runs)
{
  runs[1]++;
}

__attribute__ ((task_implementation ("cpu", tally_privately))) static void
private_tally (int *runs)
{
  runs[1] += 10;
}

__attribute__ ((task)) static void
namesake (int *cell)
{
  *cell = *cell * 10 + 2;
}

void
call_second_namesake (int *cell)
{
  namesake (cell);
}

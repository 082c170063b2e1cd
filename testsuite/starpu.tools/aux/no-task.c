/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ordinary code, which uses the words of the language as its own names.  */

#include <stdio.h>
#include <stdlib.h>

struct task
{
  int registered, output;
};

static int
compare (const void *a, const void *b)
{
  return ((const struct task *)a)->output - ((const struct task *)b)->output;
}

int
starpu (struct task *task, int wait)
{
  static int acquire;
  int release[wait];
#pragma GCC unroll 2
  for (int i = 0; i < wait; i++)
    release[i] = task[i].registered + acquire++;
  qsort (task, wait, sizeof *task, compare);
  return printf ("#pragma starpu wait %d\n", release[wait / 2]);
}

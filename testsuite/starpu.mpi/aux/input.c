/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls get rank 0's input, and the host gets results with no `wait'.  */

#include "../../starpu.run/aux/check.h"

#include <starpu-gcc.h>

enum
{
  CALLS = 6,
  LARGE = 5000
};

struct options
{
  long scale;
};

__attribute__ ((task)) static void
weigh (struct options given, int n, const long x[n], long total[1])
{
  *total = 0;
  for (int i = 0; i < n; i++)
    *total += given.scale * x[i];
}

static long input[LARGE], totals[CALLS];
static const long table[2] = { 3, 4 };

static void
weigh_all (struct options given, int n, const long *x)
{
  for (int i = 0; i < CALLS; i++)
    weigh (given, n, x, &totals[i]);
}

/* Exit handlers are unguarded code's callbacks.  */
static void
finish (void)
{
  CHECK (totals[1] == 7 && totals[CALLS - 1] == 7);
  puts ("done");
}

int
main (void)
{
#pragma starpu initialize distributed
  atexit (finish);
  int is_first = starpu_gcc_rank () == 0;
  struct options given = { is_first ? 2 : -1 };
  for (int round = 1; round <= 6; round++)
    {
      int n = round <= 2 ? 10 : LARGE;
      /* The last two rounds read what the one before them did.  */
      long value = round < 4 ? round : 4;
      for (int i = 0; i < n && is_first && round <= 4; i++)
        input[i] = value;
      weigh_all (given, n, input);
      for (int i = 0; i < CALLS; i++)
        CHECK (totals[i] == 2 * n * value);
    }

#pragma starpu register table, 2, owner(0)
  weigh_all ((struct options){ 1 }, 2, table);
  return 0;
}

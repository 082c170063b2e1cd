/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pending calls take bounded memory, and the limit never waits for what only
   the program can let go.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"

#include <starpu-gcc.h>
#include <sys/resource.h>

enum
{
  CALLS = 60000,
  HELD_CALLS = 20000
};

__attribute__ ((task)) static void
count (int delay, char cell[1], long total[1])
{
  if (delay)
    usleep (delay);
  ++*cell;
  ++*total;
}

static long
peak_megabytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

static char cells[CALLS];
static long total[1];

int
main (void)
{
#pragma starpu initialize
  long at_start = peak_megabytes ();
  /* The first holds up all the others, and each has a new slice.  */
  for (int i = 0; i < CALLS; i++)
    count (i == 0 ? 300000 : 0, &cells[i], total);
#pragma starpu wait
  CHECK (*total == CALLS && cells[CALLS - 1] == 1);
  CHECK (peak_megabytes () - at_start < 90);

#pragma starpu register total
#pragma starpu acquire total
  for (int i = 0; i < HELD_CALLS; i++)
    count (0, cells, total);
  *total = 0;
#pragma starpu release total
#pragma starpu wait

  starpu_data_handle_t handle = starpu_gcc_handle (total);
  starpu_data_acquire (handle, STARPU_RW);
  for (int i = 0; i < HELD_CALLS; i++)
    count (0, cells, total);
  CHECK (*total == HELD_CALLS);
  starpu_data_release (handle);
#pragma starpu unregister total
  CHECK (*total == 2 * HELD_CALLS);
  return 0;
}

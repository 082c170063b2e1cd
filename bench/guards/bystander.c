/* The time of a guard that finds no conflict, among a thousand pending calls.
   Usage: bystander near|far
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum
{
  CALLS = 1000,
  SLICE = 512,
  CELLS = 1 << 20,
  ACCESSES = 10000000
};

static atomic_int is_over __attribute__ ((untracked));
static double seconds_now (void) __attribute__ ((untracked));

static double
seconds_now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

__attribute__ ((task)) static void
linger (const char from[SLICE], char to[SLICE])
{
  while (!is_over)
    usleep (20000);
  memcpy (to, from, SLICE);
}

/* The addresses come from the data, so each access has a guard of its own. Near
   ones are in the guards' cache, and far ones are not.  */
static double
time_accesses (unsigned char *cells, unsigned mask)
{
  double start = seconds_now ();
  for (unsigned i = 0, at = 0; i < ACCESSES; i++)
    cells[(at = at * 1664525 + 1013904223) >> 8 & mask]++;
  return seconds_now () - start;
}

int
main (int argc, char **argv)
{
  unsigned mask = argc > 1 && strcmp (argv[1], "far") == 0 ? CELLS - 1 : 4095;
  char (*slices)[2][SLICE] = calloc (CALLS, sizeof *slices);
  unsigned char *cells = calloc (CELLS, 1);
  double alone = time_accesses (cells, mask);
  for (int i = 0; i < CALLS; i++)
    linger (slices[i][0], slices[i][1]);
  double beside = time_accesses (cells, mask);
  is_over = 1;
  printf ("%g %d\n", (beside - alone) / ACCESSES * 1e9, cells[0]);
  free (cells);
  free (slices);
  return 0;
}

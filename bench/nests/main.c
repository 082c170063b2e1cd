/* Usage: nests [NAME]
   Run one nest in this fresh process, and print its seconds and a sum of its
   results; or list them all.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static struct array
{
  void *data;
  size_t count;
  char kind;
} arrays[16];
static int array_count;
static struct timespec started;

static double
next_random (void)
{
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (double)(state >> 11) / (double)(1ULL << 53);
}

static void *
new_array (size_t count, size_t size, char kind, double limit)
{
  void *data = malloc (count * size);
  if (!data)
    abort ();
  arrays[array_count++] = (struct array){ data, count, kind };
  for (size_t i = 0; i < count; i++)
    if (kind == 'd')
      ((double *)data)[i] = next_random ();
    else if (kind == 'f')
      ((float *)data)[i] = (float)next_random ();
    else if (kind == 'i')
      ((int *)data)[i] = (int)(next_random () * limit);
    else
      ((unsigned char *)data)[i] = (unsigned char)(next_random () * limit);
  return data;
}

void *
doubles (size_t count)
{
  return new_array (count, sizeof (double), 'd', 1);
}

void *
floats (size_t count)
{
  return new_array (count, sizeof (float), 'f', 1);
}

void *
integers (size_t count, int limit)
{
  return new_array (count, sizeof (int), 'i', limit);
}

void *
bytes (size_t count, int limit)
{
  return new_array (count, 1, 'b', limit);
}

void *
definite (int n)
{
  double (*a)[n] = doubles ((size_t)n * n);
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < i; j++)
        a[j][i] = a[i][j];
      a[i][i] += n;
    }
  return a;
}

void
start (void)
{
  clock_gettime (CLOCK_MONOTONIC, &started);
}

void
stop (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  /* Each array counts alike, however large its numbers are.  */
  double logs = 0;
  for (const struct array *each = arrays; each < arrays + array_count; each++)
    {
      double sum = 1;
      for (size_t i = 0; i < each->count; i++)
        sum += (double)(1 + i % 7)
               * fabs (each->kind == 'd'   ? ((double *)each->data)[i]
                       : each->kind == 'f' ? ((float *)each->data)[i]
                       : each->kind == 'i' ? (double)((int *)each->data)[i]
                                           : ((unsigned char *)each->data)[i]);
      logs += log (sum);
    }
  printf ("%.6f %.9f\n",
          (double)(now.tv_sec - started.tv_sec)
              + (double)(now.tv_nsec - started.tv_nsec) / 1e9,
          logs);
}

int
main (int argc, char **argv)
{
  const struct benchmark *const lists[]
      = { algebra, solvers, stencils, statistics, dynamic, images };
  for (size_t i = 0; i < sizeof lists / sizeof (void *); i++)
    for (const struct benchmark *each = lists[i]; each->name; each++)
      if (argc < 2)
        puts (each->name);
      else if (strcmp (argv[1], each->name) == 0)
        {
          each->run ();
          return EXIT_SUCCESS;
        }
  return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}

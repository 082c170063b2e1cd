/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Correct programs for several ranks.  The argument names one.  */

#define _GNU_SOURCE
#include "../../starpu.run/aux/check.h"

#include <hwloc.h>
#include <mpi.h>
#include <sched.h>
#include <starpu-gcc.h>
#include <string.h>
#include <sys/resource.h>

__attribute__ ((task)) static void
fill (long n, __attribute__ ((output)) char bytes[n], int value)
{
  memset (bytes, value, n);
}

__attribute__ ((task)) static void
add_ends (long n, const char bytes[n], long total[1])
{
  *total += bytes[0] + bytes[n - 1];
}

__attribute__ ((task)) static void
note_rank (int first[1], int second[1])
{
  *first = *second = starpu_gcc_rank ();
}

__attribute__ ((task)) static void
count_rank (const int read[1], __attribute__ ((reduction ("+"))) int sum[1])
{
  *sum += read ? starpu_gcc_rank () : 100 + starpu_gcc_rank ();
}

/* A call runs once, where the rules say.  */
static void
owners (void)
{
  int last = starpu_gcc_ranks () - 1;
  int a[1] = { -1 }, b[1] = { -1 }, sum = 1000, spread[8][2];
#pragma starpu register a, owner(last)
#pragma starpu register b, 1, owner(0)
  note_rank (a, b);
  count_rank (a, &sum);
  count_rank (NULL, &sum);
  for (int i = 0; i < 8; i++)
    note_rank (&spread[i][0], &spread[i][1]);
#pragma starpu wait
  CHECK (sum == 1100 + last);
  int seen = 0;
  for (int i = 0; i < 8; i++)
    seen |= 1 << spread[i][0];
  CHECK (seen == (2 << last) - 1);

  /* What the owner alone writes on the host reaches the others.  */
#pragma starpu acquire b
  CHECK (*b == last);
  if (starpu_gcc_rank () == 0)
    *b = 7;
#pragma starpu release b
#pragma starpu unregister b
#pragma starpu shutdown
  CHECK (*a == last && *b == 7);
}

static long
peak_megabytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

/* Rank 0 reads 192 MiB of the others', through a cache of 16.  */
static void
cache (void)
{
  enum { TILE = 1 << 20, TILES = 192 };
  long before = peak_megabytes (), total[1] = { 0 }, expected = 0;
  char *tiles = malloc ((long)TILE * TILES);
  int others = starpu_gcc_ranks () - 1;
#pragma starpu register total, owner(0)
  for (long i = 0; i < TILES; i++)
    {
#pragma starpu register &tiles[i * TILE], TILE, owner(1 + i % others)
      fill (TILE, &tiles[i * TILE], i % 100);
    }
  for (int pass = 0; pass < 2; pass++)
    for (long i = 0; i < TILES; i++)
      {
        add_ends (TILE, &tiles[i * TILE], total);
        expected += 2 * (i % 100);
      }
#pragma starpu unregister total
  CHECK (*total == expected);
  CHECK (peak_megabytes () - before < (starpu_gcc_rank () ? TILES / others : 0) + 48);
}

/* The driver reads how much rank 1 has sent: this tile, twice.  */
static void
traffic (void)
{
  static char tile[1 << 20];
  long total[1] = { 0 };
#pragma starpu register tile, owner(1)
#pragma starpu register total, owner(0)
  for (int i = 0; i < 40; i++)
    {
      if (i % 20 == 0)
        fill (sizeof tile, tile, 1 + i);
      add_ends (sizeof tile, tile, total);
#pragma starpu wait
    }
#pragma starpu unregister tile, discard
#pragma starpu unregister total
  CHECK (*total == 40 * 22);
}


__attribute__ ((task)) static void
shift (long n, const char in[n + 2], __attribute__ ((output)) char out[n])
{
  memcpy (out, in, n);
}

/* Blocks stay where they are, so rank 1 sends its half of each array once.  */
static void
halos (void)
{
  enum { BLOCK = 1 << 18, BLOCKS = 8 };
  static char rods[2][BLOCK * BLOCKS + 2] = { { 0, 1 } };
  for (int step = 0; step < 20; step++)
    for (int b = 0; b < BLOCKS; b++)
      shift (BLOCK, &rods[step % 2][b * BLOCK], &rods[1 - step % 2][b * BLOCK + 1]);
#pragma starpu wait
  CHECK (rods[0][21] == 1);
}

__attribute__ ((task)) static void
mark_ends (long n, char bytes[n])
{
  bytes[0] = bytes[n - 1] = 3;
}

static void
huge (void)
{
  long size = (1L << 31) + 4096, total[1] = { 0 };
  char *bytes = calloc (size, 1);
  CHECK (bytes);
#pragma starpu register bytes, size, owner(1)
#pragma starpu register total, owner(0)
  mark_ends (size, bytes);
  add_ends (size, bytes, total);
#pragma starpu unregister total
  CHECK (*total == 6);
}

static hwloc_topology_t
topology (void)
{
  hwloc_topology_t result;
  hwloc_topology_init (&result);
  hwloc_topology_load (result);
  return result;
}

/* No two ranks have a core in common, if there are enough.  */
static void
cores (const cpu_set_t *at_start)
{
  cpu_set_t own;
  sched_getaffinity (0, sizeof own, &own);
  int count = CPU_COUNT (&own), total;
  MPI_Allreduce (&count, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  /* Two threads may be all of one core.  */
  CHECK (total == CPU_COUNT (at_start) || CPU_COUNT (at_start) < 2
         || hwloc_get_nbobjs_by_type (topology (), HWLOC_OBJ_CORE) < 2);
  CHECK (starpu_cpu_worker_get_count () <= (unsigned)(CPU_COUNT (at_start) + 1) / 2);
}

/* The program's own messages have tags and a communicator of their own.  */
static void
own_mpi (void)
{
  char block[4][64];
  long total[1] = { 0 }, sum;
  for (int round = 1; round <= 20; round++)
    {
      for (int i = 0; i < 4; i++)
        {
          fill (64, block[i], round);
          add_ends (64, block[i], total);
        }
#pragma starpu wait
      MPI_Allreduce (total, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
      CHECK (sum == 4L * round * (round + 1) * starpu_gcc_ranks ());
    }
  /* MPI_Finalize puts this in place.  */
  static char late[2][8];
  fill (8, late[0], 1);
  fill (8, late[1], 2);
  MPI_Finalize ();
  CHECK (late[0][7] == 1 && late[1][7] == 2);
}

static void
restart (void)
{
  for (int round = 0; round < 3; round++)
    {
      char block[2][8];
#pragma starpu initialize distributed
      fill (8, block[0], round);
      fill (8, block[1], round);
#pragma starpu shutdown
#pragma starpu shutdown
      CHECK (block[0][7] == round && block[1][7] == round);
    }
}

int
main (int argc, char **argv)
{
  const char *name = argv[1];
  cpu_set_t at_start;
  sched_getaffinity (0, sizeof at_start, &at_start);
  int level = strcmp (name, "multiple") == 0     ? MPI_THREAD_MULTIPLE
              : strcmp (name, "serialized") == 0 ? MPI_THREAD_SERIALIZED
                                                 : 0;
  if (level)
    MPI_Init_thread (&argc, &argv, level, &level);
#pragma starpu initialize distributed
  if (level)
    own_mpi ();
  else if (strcmp (name, "owners") == 0)
    owners ();
  else if (strcmp (name, "cache") == 0)
    cache ();
  else if (strcmp (name, "traffic") == 0)
    traffic ();
  else if (strcmp (name, "halos") == 0)
    halos ();
  else if (strcmp (name, "huge") == 0)
    huge ();
  else if (strcmp (name, "cores") == 0)
    cores (&at_start);
  else
    restart ();
  if (starpu_gcc_rank () == 0)
    puts ("done");
  return 0;
}

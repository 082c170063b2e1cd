/* Programs that gain little from their tasks or loops, for advice.exp.  With
   MENDED, each is changed as the report advises.  A comment with a program's
   name marks the line that the advice is to name.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TASK __attribute__ ((task)) static

#ifdef MENDED
enum { mended = 1 };
#else
enum { mended = 0 };
#endif

/* Sleeping stands for work, as it takes no core.  Times are in microseconds.
   Where a test compares times, the whole is far more than a busy machine adds.  */
enum { calls = 8, part = 64, size = calls * part };
enum { call_time = 20000, whole_time = 400000 };

static int x[size + 2], y[size + 2], places[size];
static long total;

/* These are in a file with no guards.  */
void log_progress (int step);
void call_from_afar (int count, int *values);

TASK void
work (int microseconds, int *value)
{
  usleep (microseconds);
  ++*value;
}

#ifdef MENDED
TASK long
count (int i)
{
  usleep (call_time);
  return x[i];
}
#else
TASK void
count (int i)
{
  usleep (call_time);
  total += x[i]; /* global */
}
#endif

static void
global (int i)
{
#ifdef MENDED
  total += count (i);
#else
  count (i);
#endif
}

TASK void
print_value (const int *value)
{
  printf ("%d\n", *value);
}

TASK void
work_aloud (int *value)
{
  usleep (call_time);
  ++*value;
#ifndef MENDED
  printf ("%d\n", *value); /* stream */
#endif
}

static void
stream (int i)
{
  work_aloud (&x[i]);
  if (mended)
    print_value (&x[i]);
}

TASK void
draw (int *value, int drawn)
{
  usleep (call_time);
#ifndef MENDED
  drawn = rand (); /* generator */
#endif
  *value = drawn;
}

static void
generator (int i)
{
  draw (&x[i], mended ? rand () : 0);
}

TASK void
scatter (int *slice, const int *at)
{
#ifdef MENDED
#pragma starpu writes slice, part
#endif
  usleep (call_time);
  for (int i = 0; i < part; i++)
    slice[at[i]] = i; /* unbounded */
}

static void
unbounded (int i)
{
  scatter (&x[i * part], places);
}

/* Each call has its own slice here, but the compiler cannot know it.  */
TASK void
shuffle (int all[size], int first) /* extent */
{
#ifdef MENDED
#pragma starpu writes &all[first], part
#endif
  usleep (call_time);
  for (int i = 0; i < part; i++)
    all[first + places[i]] = i;
}

static void
extent (int i)
{
  shuffle (x, i * part);
}

TASK void
permute (int *all, int first)
{
#ifdef MENDED
#pragma starpu writes &all[first], part
#endif
  usleep (call_time);
  for (int i = 0; i < part; i++)
    all[first + places[i]] = i; /* subscript */
}

static void
subscript (int i)
{
  if (i == 0)
    {
#pragma starpu register x
    }
  permute (x, i * part);
}

TASK void
smooth (int *to, int first)
{
  usleep (call_time);
  for (int i = first; i < first + part; i++)
#ifdef MENDED
    to[i] = x[i - 1] + x[i + 1];
#else
    to[i] = to[i - 1] + to[i + 1]; /* halo */
#endif
}

static void
halo (int i)
{
  smooth (y, 1 + i * part);
}

TASK void
clear (int *slice)
{
  usleep (call_time);
  for (int i = 0; i <= part - mended; i++)
    slice[i] = 0; /* overlap */
}

static void
overlap (int i)
{
  clear (&x[i * part]);
}

TASK void
produce (int *buffer)
{
  usleep (call_time / 2);
  *buffer = 1; /* reuse */
}

TASK void
consume (const int *buffer, int *result)
{
  usleep (call_time / 2);
  *result = *buffer;
}

static void
reuse (int i)
{
  int *buffer = &x[mended ? i : 0];
  produce (buffer);
  consume (buffer, &y[i]);
}

TASK void
advance (int n, const int *from, int *to)
{
  usleep (whole_time / calls / size * n);
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1; /* chain */
}

static void
chain (int step)
{
  int n = mended ? part : size;
  for (int i = 0; i < size; i += n)
    advance (n, (step % 2 ? x : y) + i, (step % 2 ? y : x) + i);
}

static void
lengthy (int i)
{
  if (mended || i == 0)
    work (whole_time / (mended ? calls : 1), &x[i]); /* lengthy */
}

static void
waiting (int i)
{
  work (call_time, &x[i]);
#ifndef MENDED
#pragma starpu wait /* waiting */
#endif
}

static void
reading (int i)
{
  work (call_time, &x[i]);
  if (!mended)
    total += x[i]; /* reading */
  else if (i == calls - 1)
    for (int j = 0; j < calls; j++)
      total += x[j];
}

TASK int
measure (int i)
{
  usleep (call_time);
  return i;
}

static void
result (int i)
{
  if (mended)
    x[i] = measure (i);
  else if (measure (i) < 0) /* result */
    abort ();
}

TASK int
fill_block (int *block)
{
  usleep (call_time);
  return *block = 1;
}

#ifdef MENDED
TASK void
use_block (const int *block, const int *count, int *to)
{
  usleep (call_time / 10);
  *to = *block + *count;
}
#else
TASK void
use_block (const int *block, int count, int *to)
{
  usleep (call_time / 10);
  *to = *block + count;
}
#endif

TASK void
fill_some (int *block, int *count)
{
  usleep (call_time);
  *count = *block = 1;
}

TASK void
add_some (const int *block, const int *count, int *to)
{
#ifdef MENDED
#pragma starpu reads block, part
#endif
  for (int i = 0; i < *count; i++) /* counted */
    *to += block[i];
}

static void
counted (int i)
{
  int *block = (int *) calloc (part, sizeof *block);
  fill_some (block, &x[i]);
  add_some (block, &x[i], &y[i]);
  free (block);
}

/* That malloc returns the same addresses again is no obstacle.  */
static void
passing (int i)
{
  int *block = malloc (sizeof *block);
#ifdef MENDED
  x[i] = fill_block (block);
  use_block (block, &x[i], &y[i]);
#else
  use_block (block, fill_block (block), &y[i]); /* passing */
#endif
  free (block);
}

#ifdef MENDED
__attribute__ ((untracked))
#endif
static void
pass_through (pthread_mutex_t *gate)
{
  pthread_mutex_lock (gate); /* locking */
  pthread_mutex_unlock (gate);
}

static void
locking (int i)
{
  static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  work (call_time, &x[i]);
  pass_through (&gate);
}

#ifdef MENDED
__attribute__ ((untracked)) void log_progress (int step);
#endif

static void
unguarded (int i)
{
  work (call_time, &x[i]);
  log_progress (i); /* unguarded */
}

__attribute__ ((task)) void
exported (int *value) /* afar */
{
  usleep (call_time);
  ++*value;
}

static void
afar (int i)
{
  if (i == 0)
    call_from_afar (calls, x);
}

TASK long
search (int depth)
{
  if (depth > 0)
    return search (depth - 1) + search (depth - 1);
  usleep (whole_time / calls);
#ifndef MENDED
  total++; /* recursion */
#endif
  return 1;
}

static void
recursion (int i)
{
  if (i == 0)
    x[0] = (int) search (3);
}

TASK void
bump (int n, int *values)
{
  for (int i = 0; i < n; i++)
    values[i]++;
}

static void
tiny (int i)
{
  static int values[calls][4000];
  int n = mended ? 4000 : 1;
  for (int j = 0; j < 4000; j += n)
    bump (n, &values[i][j]); /* tiny */
}

static void
host (int i)
{
  if (i == 0 && !mended)
    usleep (whole_time);
  work (mended ? whole_time / calls : 0, &x[i]); /* host */
}

static void
uneven (int i)
{
  if (i > 0)
    return;
#pragma starpu parallel
  for (int j = 0; j < calls; j++) /* uneven */
    usleep (mended ? whole_time / calls : j == 0 ? whole_time : 0);
}

static void
brief (int i)
{
  static char words[4000][2][8];
  (void) i;
#ifdef MENDED
#pragma starpu parallel
#endif
  for (int row = 0; row < 4000; row++)
    {
#ifndef MENDED
#pragma starpu parallel
#endif
      for (int j = 0; j < 2; j++) /* brief */
        for (char *next = words[row][j]; *next; next++)
          *next = 0;
    }
}

int
main (int argc, char **argv)
{
#define PROGRAM(name)                                                          \
  for (int i = 0; i < calls && argc > 1 && !strcmp (argv[1], #name); i++)      \
    name (i)

  PROGRAM (global);
  PROGRAM (stream);
  PROGRAM (generator);
  PROGRAM (unbounded);
  PROGRAM (extent);
  PROGRAM (subscript);
  PROGRAM (halo);
  PROGRAM (overlap);
  PROGRAM (reuse);
  PROGRAM (chain);
  PROGRAM (lengthy);
  PROGRAM (waiting);
  PROGRAM (reading);
  PROGRAM (result);
  PROGRAM (passing);
  PROGRAM (counted);
  PROGRAM (locking);
  PROGRAM (unguarded);
  PROGRAM (afar);
  PROGRAM (recursion);
  PROGRAM (tiny);
  PROGRAM (host);
  PROGRAM (uneven);
  PROGRAM (brief);
  return 0;
}

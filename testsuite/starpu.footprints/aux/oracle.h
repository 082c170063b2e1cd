/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the bodies of random-bodies.tcl work on.  They are compiled for the
   checking build, which stops at any access outside a footprint.  */

#include <stdlib.h>
#include <string.h>

struct pair
{
  int *p;
  int k;
};

struct grid
{
  int nx, ny, ld;
  int *u, *v, **rows;
  /* These are in the arena, where any pointer may change them.  */
  struct
  {
    int n, step;
  } *sizes;
  struct
  {
    int bins[8], total;
  } cells[4];
  struct pair pair;
  struct grid *next;
};

#define PARAMETERS                                                             \
  int n, int m, int lo, int hi, int ld, int *a, const int *b, struct grid *g

struct body
{
  int seed;
  void (*task) (PARAMETERS);
};

#ifdef __cplusplus
extern "C" {
#endif
extern int global_count, table[64], *global_pointer;

/* Call each of COUNT BODIES with many arguments, and print its seed and how
   close its footprints were: "exact", "bounded" or "unbounded".  */
int try_bodies (const struct body *bodies, int count);
#ifdef __cplusplus
}
#endif

#ifndef IN_DRIVER
#define WILD_LOCALS                                                            \
  int x = lo, y = 0, k = 0, local[4] = { 0, 1, 2, 5 }, *p = a, *q = g->v;      \
  int *table_of[2] = { a, g->u }, *scratch = spare ();                         \
  struct pair s = { a + 1, 2 }

#define KEEP(value) __asm__ volatile ("" : : "r"(value))

static const int offsets[4] = { -1, 0, 1, 3 };

/* Memory that the call owns, though it is never freed.  */
#ifdef __cplusplus
extern "C"
#endif
int *spare (void) __attribute__ ((untracked));

static int
clamp (int value, int limit)
{
  if (value < 0)
    return 0;
  return value >= limit ? limit - 1 : value;
}

static int *
shift (int *p, int distance)
{
  return p + distance;
}

static struct pair
pair_of (int *p, int k)
{
  struct pair made = { p + k, k };
  return made;
}

static void
step (int *counter, int distance)
{
  *counter += distance;
}

static void
redirect (int **pointer, int *to)
{
  *pointer = to;
}

static int
recurse (const int *p, int n)
{
  return n <= 0 ? 0 : p[n] + recurse (p, n - 1);
}

static void
retry (int *p, int n)
{
again:
  p[n] = 1;
  if (n-- > 0)
    goto again;
}
#endif

/* Extents are exact, however they are written.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/slow-task.h"

#include <stddef.h>
#include <stdint.h>

static int memory[4096];

/* A longer extent would run past the registration, and a shorter one would not
   be waited for.  */
#define EXPECT(count, call)                                                    \
  (begin (count), call, end (count), REPORT (), clear ())

static void
begin (long count)
{
#pragma starpu register &memory[0], count
}

static void
end (long count)
{
#pragma starpu wait &memory[count - 1], 1
}

static void
clear (void)
{
#pragma starpu unregister memory
}

#define TASK(name, ...)                                                        \
  __attribute__ ((task)) static void name (__VA_ARGS__) { linger (); }

/* Each formula is tried with these types, as an outer and an inner bound.  GCC
   has folded it by the time that the plugin sees it.  */
#define FORMULAS(X, type)                                                      \
  X (type, 1, n *m + 1)                                                        \
  X (type, 2, 2 * n - 2)                                                       \
  X (type, 3, n - m - 1)                                                       \
  X (type, 4, n *(n + 1) / 2)                                                  \
  X (type, 5, 100 - 3 * n)                                                     \
  X (type, 6, (n + 7) & ~7)                                                    \
  X (type, 7, n > m ? n - 1 : m)                                               \
  X (type, 8, (n - 1) * (m - 1) * 4 - 4)                                       \
  X (type, 9, (4 * n - 8) / 3 + (1 << m))                                      \
  X (type, 10, m - (2 * m - n))                                                \
  X (type, 11, (2 * n - 2) * m)                                                \
  X (type, 12, (unsigned char)(n + 250) + (n + 7) / 8 * 8)

#define DEFINE(type, index, formula)                                           \
  TASK (outer_##type##index, type n, type m, int x[formula])                   \
  TASK (inner_##type##index, type n, type m, int x[2][formula])
#define TRY(type, index, formula)                                              \
  {                                                                            \
    type n = 13, m = 5;                                                        \
    EXPECT (formula, outer_##type##index (n, m, memory));                      \
    EXPECT (2 * (formula), inner_##type##index (n, m, (void *)memory));        \
  }
FORMULAS (DEFINE, int)
FORMULAS (DEFINE, unsigned)
FORMULAS (DEFINE, size_t)

enum
{
  rows = 3
};
typedef int row[8];
typedef row tile[rows];
struct shape
{
  short height, width;
};
static int global_size = 9;

__attribute__ ((const)) static int
twice (int n)
{
  return 2 * n;
}

TASK (fixed, int x[256])
TASK (at_least, int x[static 4])
TASK (qualified, int n, const int x[const restrict static n])
TASK (cube, int n, int m, int x[n][rows][m])
TASK (of_typedef, row x)
TASK (of_typedefs, const tile x)
TASK (rows_of, uint8_t n, row x[n])
TASK (shaped, struct shape s, int x[s.height][s.width])
TASK (by_global, int x[global_size])
TASK (by_function, int n, int x[twice (n)])
TASK (by_sizeof, int n, char x[n * sizeof (int)])
TASK (by_real, double f, int x[(int)(f * 10)])
TASK (by_flag, _Bool wide, int x[4 + 4 * wide])
TASK (forward, int n; int x[n], int n)
TASK (wide, int n, int m, int x[n * m / (n * 1000)])
TASK (own_size, int n, int y[2][n], char x[2 * sizeof *y])

__attribute__ ((task, access (read_only, 1, 2))) static void
accessed (const int *x, size_t n)
{
  linger ();
}

__attribute__ ((task, access (read_write, 2, 1))) static void
bytes (int n, void *x)
{
  linger ();
}

__attribute__ ((task, access (read_write, 2, 1))) static void
accessed_rows (int n, int (*x)[4])
{
  linger ();
}

#pragma GCC diagnostic ignored "-Wvla-parameter"
#pragma GCC diagnostic ignored "-Warray-parameter"
static void early (int count, int x[count + 1]);
TASK (early, int n, int *x)

TASK (late, int n, int *x)
static void late (int count, int x[count + 1]);

__attribute__ ((task)) static void starred (int, int, int[*][*]);
static void
starred (int n, int m, int x[n][m])
{
  linger ();
}

static void agreeing (int a, int b, int x[1 + b * a]);
TASK (agreeing, int n, int m, int x[n * m + 1])

static void defined_bare (int n, int x[n]) __attribute__ ((task));
static void
defined_bare (int n, int *x)
{
  linger ();
}

static void with_callback (int n, void (*f) (int k, int y[k]), int x[n]);
TASK (with_callback, int n, void (*f) (int, int *), int *x)

typedef void kernel (int n, int x[n]);
__attribute__ ((task)) static kernel typed;
static void
typed (int n, int x[n])
{
  linger ();
}

int
main (void)
{
  FORMULAS (TRY, int)
  FORMULAS (TRY, unsigned)
  FORMULAS (TRY, size_t)

  void *any = memory;
  EXPECT (256, fixed (memory));
  EXPECT (4, at_least (memory));
  EXPECT (7, qualified (7, memory));
  EXPECT (30, cube (2, 5, any));
  EXPECT (8, of_typedef (memory));
  EXPECT (24, of_typedefs (any));
  EXPECT (1600, rows_of (200, any));
  EXPECT (12, shaped ((struct shape){ 3, 4 }, any));
  EXPECT (9, by_global (memory));
  EXPECT (10, by_function (5, memory));
  EXPECT (5, by_sizeof (5, any));
  EXPECT (25, by_real (2.5, memory));
  EXPECT (8, by_flag (1, memory));
  EXPECT (6, forward (memory, 6));
  EXPECT (100, wide (100000, 100000, memory));
  EXPECT (6, own_size (3, NULL, any));
  EXPECT (11, accessed (memory, 11));
  EXPECT (3, bytes (3 * sizeof (int), memory));
  EXPECT (12, accessed_rows (3, any));
  EXPECT (5, early (4, memory));
  EXPECT (5, late (4, memory));
  EXPECT (6, starred (2, 3, any));
  EXPECT (7, agreeing (2, 3, memory));
  EXPECT (4, defined_bare (4, memory));
  EXPECT (4, with_callback (4, NULL, memory));
  EXPECT (4, typed (4, memory));
}

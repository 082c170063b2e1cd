/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Buffers in registered memory: modes, dependencies and aliasing.  */
/* { dg-do run } */

#include "aux/check.h"

#define OUTPUT __attribute__ ((output))

enum
{
  N = 16
};

__attribute__ ((task)) static void
slow_fill (int n, OUTPUT int *to, int value)
{
  linger ();
  for (int i = 0; i < n; i++)
    to[i] = value;
}

__attribute__ ((task)) static void
fill (int n, int to[] __attribute__ ((__output__)), int value)
{
  for (int i = 0; i < n; i++)
    to[i] = value;
}

__attribute__ ((task)) static void
slow_add (int n, const int *from, int *to)
{
  linger ();
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

static void
check_hazards (void)
{
  int x[N], y[N], z[N];
#pragma starpu register x
#pragma starpu register y
#pragma starpu register z
  slow_fill (N, y, 100);
  fill (N, y, 10); /* Write after write.  */
  slow_fill (N, x, 1);
  slow_add (N, x, y); /* Read after write.  */
  fill (N, x, 2);     /* Write after read.  */
  fill (N, z, 0);
  slow_add (N, y, z);
  slow_add (N, z, z); /* One buffer, read and written.  */
#pragma starpu unregister x
#pragma starpu unregister y
#pragma starpu unregister z
  CHECK (all_equal (x, N, 2) && all_equal (y, N, 11) && all_equal (z, N, 22));
}

/* Such a buffer runs to the end of the registered memory, so these all
   overlap; what lies before it keeps its value, even with `output'.  */
static void
check_inner_pointers (void)
{
  int x[N];
#pragma starpu register x
  slow_fill (N, x, 1);
  fill (N / 2, x + N / 2, 5);
  slow_add (4, x, &x[N / 2]);
  fill (1, &x[N - 1], 9);
  slow_add (2, x + N / 2, x);
#pragma starpu unregister x
  CHECK (all_equal (x, 2, 7) && all_equal (x + 2, 6, 1));
  CHECK (all_equal (x + 8, 4, 6) && all_equal (x + 12, 3, 5) && x[15] == 9);
}

static void
check_adjacent_registrations (void)
{
  int x[2 * N];
#pragma starpu register &x[0], N
#pragma starpu register &x[N], N
  slow_fill (N, x, 1);
  fill (N, x + N, 2);
  slow_add (N, x, x + N);
#pragma starpu unregister &x[N]
#pragma starpu unregister &x[0]
  CHECK (all_equal (x, N, 1) && all_equal (x + N, N, 3));
}

struct point
{
  double x, y;
};
typedef const struct point *point_view;

__attribute__ ((task)) static void
pointer_types (point_view p, const void *untyped, int (*rows)[2],
               int *const __restrict fixed, int *null, size_t address)
{
  CHECK ((size_t)p == address && !null);
  rows[1][1] = (int)p->y;
  *fixed = *(const char *)untyped;
}

static void
check_pointer_types (void)
{
  /* In read-only memory: writing it back would crash.  */
  static const struct point corner = { 3, 4 };
  static const char text[] = "text";
  int rows[2][2] = { { 0, 0 }, { 0, 0 } }, letter = 0;
#pragma starpu register &corner, 1
#pragma starpu register text
#pragma starpu register rows
#pragma starpu register &letter, 1
  pointer_types (&corner, text + 2, rows, &letter, NULL, (size_t)&corner);
#pragma starpu unregister &corner
#pragma starpu unregister text
#pragma starpu unregister rows
#pragma starpu unregister &letter
  CHECK (rows[1][1] == 4 && letter == 'x');
}

/* More than StarPU's usual limit of 8.  */
__attribute__ ((task)) static void
twelve_buffers (const int *a, const int *b, const int *c, const int *d,
                const int *e, int base, const int *f, const int *g,
                const int *h, const int *i, const int *j, const int *k,
                OUTPUT int *result)
{
  const int *bits[] = { a, b, c, d, e, f, g, h, i, j, k };
  *result = 0;
  for (int n = 0; n < 11; n++)
    *result = *result * base + *bits[n];
}

static void
check_many_buffers (void)
{
  int c[12];
  for (int i = 0; i < 12; i++)
    {
#pragma starpu register &c[i], 1
      slow_fill (1, &c[i], i % 3 == 0);
    }
  twelve_buffers (c, c + 1, c + 2, c + 3, c + 4, 2, c + 5, c + 6, c + 7, c + 8,
                  c + 9, c + 10, c + 11);
  for (int i = 11; i >= 0; i--)
    {
#pragma starpu unregister &c[i]
    }
  CHECK (c[11] == 1024 + 128 + 16 + 2);
}

int
main (void)
{
  check_hazards ();
  check_inner_pointers ();
  check_adjacent_registrations ();
  check_pointer_types ();
  check_many_buffers ();
  return 0;
}

/* What the end of a local's life and each form of `wait' wait for.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-c-only } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=serialised" } */

#include "aux/slow-task.h"

#include <stdlib.h>

struct record
{
  int head;
  int items[4];
};
static int global[8];

__attribute__ ((task)) static void
fill (int n, int x[n])
{
  linger ();
  for (int i = 0; i < n; i++)
    x[i] = i + 1;
}

__attribute__ ((task)) static void
look (int n, const int x[n])
{
  linger ();
}

__attribute__ ((task)) static void
parent (int n, int x[n])
{
  int local[n];
  fill (n, local);
#pragma starpu wait local
  for (int i = 0; i < n; i++)
    x[i] = 2 * local[i];
  if (n > 1)
    parent (n - 1, x + 1);
}

static void
by_value (struct record r, int scalar)
{
  if (scalar)
    fill (1, &scalar);
  else
    fill (4, r.items);
}

static int
early_return (int n)
{
  int a[n];
  fill (n, a);
  if (n > 2)
    return 1;
  return 0;
}

static void
helper (int *p)
{
  fill (2, p + 1);
}

static void
cleanup (int (*a)[2])
{
  REPORT ();
}

static void
release (int **p)
{
  REPORT ();
  free (*p);
}

static void
scopes (int n)
{
  {
    int a[4];
    fill (4, a);
  }
  REPORT ();
  {
    int a[4];
    fill (2, &a[n - 2]);
  }
  REPORT ();
  {
    int a[4];
    fill (2, 1 + a);
  }
  REPORT ();
  {
    int a[n][n];
    fill (n, a[1]);
  }
  REPORT ();
  {
    int s;
    fill (1, &s);
  }
  REPORT ();
  {
    struct record r;
    fill (4, r.items);
  }
  REPORT ();
  {
    int a[4], b[4];
    fill (4, n ? b : a);
  }
  REPORT ();
  {
    int a[4], *p = a;
    fill (4, p++);
  }
  REPORT ();
  {
    int a[4];
    helper (a);
  }
  REPORT ();
  {
    const int a[] = { 1, 2, 3 };
    look (3, a);
  }
  REPORT ();
  {
    look (3, (int[]){ 1, 2, n });
  }
  REPORT ();
  {
    int a[4];
    void (*f) (int, int *) = fill;
    f (4, a);
  }
  REPORT ();
  {
    int a[2] __attribute__ ((cleanup (cleanup)));
    fill (2, a);
  }
  {
    int *p __attribute__ ((cleanup (release))) = malloc (8);
    fill (2, p);
  }
  n = ({
    int a[4];
    fill (4, a);
    n;
  });
  REPORT ();
  n = ({
    int a[n];
    fill (n, a);
    n;
  });
  REPORT ();
  for (int a[2], i = 0; i < 1; i++)
    fill (2, a);
  REPORT ();
  for (;;)
    {
      int a[n];
      fill (n, a);
      break;
    }
  REPORT ();
  {
    int a[4];
    fill (4, a);
    goto out;
  }
out:
  REPORT ();
  switch (n)
    {
      int a[4];
    case 4:
      fill (4, a);
      break;
    default:
      fill (2, a);
    }
  REPORT ();
  goto in;
  {
    int a[4];
  in:
    fill (4, a);
  }
  REPORT ();
  {
    int a[4];
    fill (4, a);
    void *to = &&there;
    goto *to;
  there:;
  }
  REPORT ();
  {
    int a[4];
    void nested (void) { fill (4, a); }
    nested ();
  }
  REPORT ();
  by_value ((struct record){ 0 }, 0);
  REPORT ();
  by_value ((struct record){ 0 }, 1);
  REPORT ();
  early_return (n);
  REPORT ();
}

static struct record
make (int k)
{
  return (struct record){ 0, { k, k, k, k } };
}

__attribute__ ((task)) static void
add (const int x[4], int sum[1])
{
  linger ();
  *sum += x[0] + x[3];
}

static int
adding (const int *x)
{
  add (x, global);
  return 1;
}

static int
in_return (void)
{
  return adding (make (5).items);
}

static void
temporaries (int n)
{
  struct record r = make (7), s = make (8);
  for (int k = 1; k < n; k++)
    add (make (k).items, global);
  REPORT ();
  add ((n ? r : s).items, global);
  REPORT ();
  add ((r = s).items, global);
  REPORT ();
  add (&(n++, s).items[0], global);
  REPORT ();
  add (({ make (3); }).items, global);
  REPORT ();
  add (n ? make (1).items : make (2).items, global);
  REPORT ();
  int length = adding (make (4).items), a[length];
  REPORT ();
  if (n < 0 || adding (make (6).items))
    REPORT ();
  a[0] = in_return ();
  REPORT ();
#pragma starpu wait
  printf ("%d %d\n", global[0], a[0]);
}

static void
waits (int n, int parameter[n])
{
  int *heap = malloc (n * sizeof *heap), matrix[n][n], scalar;
  struct record r, *pointer = &r;
  fill (1, global + 7);
#pragma starpu wait global
  REPORT ();
  fill (1, &matrix[n - 1][n - 1]);
#pragma starpu wait matrix
  REPORT ();
  fill (1, &matrix[1][n - 1]);
#pragma starpu wait matrix[1]
  REPORT ();
  fill (1, &matrix[1][n - 1]);
#pragma starpu wait matrix, 2
  REPORT ();
  fill (1, &matrix[n - 1][0]);
#pragma starpu wait &matrix
  REPORT ();
  fill (1, &scalar);
#pragma starpu wait &scalar
  REPORT ();
  fill (1, &r.items[3]);
#pragma starpu wait &r
  REPORT ();
  fill (1, &r.items[3]);
#pragma starpu wait pointer->items
  REPORT ();
  fill (1, &heap[n - 1]);
#pragma starpu wait &heap[0]
  REPORT ();
  fill (1, &heap[n - 1]);
#pragma starpu wait(void *) heap
  REPORT ();
  fill (1, &parameter[n - 1]);
#pragma starpu wait parameter
  REPORT ();
  int *cursor = heap, count = n;
  fill (1, &heap[n - 1]);
#pragma starpu wait cursor++, count--
  REPORT ();
#ifdef STARPU_GCC_PLUGIN
  if (cursor != heap + 1 || count != n - 1)
    abort ();
#endif

#pragma starpu register heap, n
#pragma starpu task priority(n - 1) target("cpu")
  fill (n, heap);
#pragma starpu wait heap + 1
  REPORT ();
  parent (n, heap);
#pragma starpu acquire heap, read
  printf ("%d %d\n", heap[0], heap[n - 1]);
#pragma starpu release heap
  REPORT ();
  look (n, heap);
#pragma starpu unregister heap, discard
  REPORT ();
  free (heap);
}

static void
options (int n)
{
  for (int i = 0; i < n; i++)
#pragma starpu task priority(i)
    fill (1, &global[i]);
  if (n < 0)
#pragma starpu task target("cpu")
    fill (1, global);
  else
#pragma starpu task priority(1)
    fill (2, global + 4);
  switch (n)
    {
    case 4:
#pragma starpu task priority(-1L)
      fill (2, global + 6);
      break;
    default:
      abort ();
    }
#pragma starpu wait
  for (int i = 0; i < 8; i++)
    printf ("%d\n", global[i]);
}

int
main (void)
{
  scopes (4);
  temporaries (4);
  waits (4, global);
  options (4);
}

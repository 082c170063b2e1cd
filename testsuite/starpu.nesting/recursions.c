/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The usual shapes of recursion.  None has an unbounded footprint.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TASK __attribute__ ((task)) static

TASK long fib (int n) { return n < 2 ? n : fib (n - 1) + fib (n - 2); }

TASK void
fib_by_pointer (int n, long r[1])
{
  long a, b;
  if (n < 2)
    {
      r[0] = n;
      return;
    }
  fib_by_pointer (n - 1, &a);
  fib_by_pointer (n - 2, &b);
  r[0] = a + b;
}

TASK int is_odd (unsigned n);
TASK int is_even (unsigned n) { return n == 0 || is_odd (n - 1); }
TASK int is_odd (unsigned n) { return n != 0 && is_even (n - 1); }

TASK void
merge (const int *from, int *to, size_t lo, size_t mid, size_t hi)
{
  size_t i = lo, j = mid;
  for (size_t k = lo; k < hi; k++)
    if (i < mid && (j >= hi || from[i] <= from[j]))
      to[k] = from[i++];
    else
      to[k] = from[j++];
}

/* The two arrays change places at each level.  */
TASK void
sort_into (int *from, int *to, size_t lo, size_t hi)
{
  if (hi - lo < 2)
    return;
  size_t mid = (lo + hi) / 2;
  sort_into (to, from, lo, mid);
  sort_into (to, from, mid, hi);
  merge (from, to, lo, mid, hi);
}

TASK void
sort_counted (int *a, int *spare, int n)
{
  if (n < 2)
    return;
  int h = n / 2, i = 0, j = h, k = 0;
  sort_counted (a, spare, h);
  sort_counted (a + h, spare + h, n - h);
  while (i < h && j < n)
    spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
  while (i < h)
    spare[k++] = a[i++];
  memcpy (a, spare, k * sizeof *a);
}

TASK void
quicksort (int *first, int *last)
{
  while (last - first > 1)
    {
      int *place = first, pivot = last[-1];
      for (int *each = first; each < last - 1; each++)
        if (*each < pivot)
          {
            int kept = *each;
            *each = *place;
            *place++ = kept;
          }
      last[-1] = *place;
      *place = pivot;
      quicksort (first, place);
      first = place + 1;
    }
}

TASK void
transpose (const int *from, int *to, int row, int column, int rows, int columns, int ld)
{
  if (rows <= 2 && columns <= 2)
    for (int i = row; i < row + rows; i++)
      for (int j = column; j < column + columns; j++)
        to[j * ld + i] = from[i * ld + j];
  else if (rows > columns)
    {
      transpose (from, to, row, column, rows / 2, columns, ld);
      transpose (from, to, row + rows / 2, column, rows - rows / 2, columns, ld);
    }
  else
    {
      transpose (from, to, row, column, rows, columns / 2, ld);
      transpose (from, to, row, column + columns / 2, rows, columns - columns / 2, ld);
    }
}

TASK void
double_all (int *c, int n, int ld)
{
  if (n == 1)
    *c *= 2;
  else
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < 2; j++)
        double_all (c + i * (n / 2) * ld + j * (n / 2), n / 2, ld);
}

struct board { int row; char column[8]; };

TASK long
queens (const struct board *b)
{
  if (b->row == 7)
    return 1;
  long count = 0;
  struct board next = *b;
  next.row++;
  for (int c = 0; c < 7; c++)
    {
      int is_safe = 1;
      for (int i = 0; i < b->row; i++)
        is_safe &= b->column[i] != c && abs (b->column[i] - c) != b->row - i;
      next.column[b->row] = (char) c;
      if (is_safe)
        count += queens (&next);
    }
  return count;
}

struct node { struct node *left, *right; double value; };

TASK struct node *
grow (int depth, double value)
{
  if (depth <= 0)
    return NULL;
  struct node *made = (struct node *) malloc (sizeof *made);
  made->value = value;
  made->left = grow (depth - 1, value / 3);
  made->right = grow (depth - 2, value + 1);
  return made;
}

TASK double walk (struct node *t) { return t ? 1 / t->value + walk (t->left) + walk (t->right) : 0; }

static void
fell (struct node *t)
{
  if (!t)
    return;
  fell (t->left);
  fell (t->right);
  free (t);
}

TASK double
harmonic (int n)
{
  double sum = 0;
#pragma starpu parallel
  for (int i = 0; i < 8; i++)
    sum += (double) fib (n + i % 2);
  return n < 6 ? sum : sum + harmonic (n - 1) / harmonic (n - 2);
}

enum { N = 900 };

static void
shuffle (int *a)
{
  for (int i = 0; i < N; i++)
    a[i] = i * 7919 % 1009;
}

static void
show (const int *a)
{
  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = hash * 31 + (unsigned) a[i];
  printf ("%u\n", hash);
}

int
main (void)
{
  static int a[N], b[N];
  long r;
  fib_by_pointer (17, &r);
  printf ("%ld %ld %d %a\n", fib (20), r, is_even (3001), harmonic (9));

  shuffle (a);
  shuffle (b);
  sort_into (b, a, 0, N);
  show (a);
  shuffle (a);
  sort_counted (a, b, N);
  show (a);
  shuffle (a);
  quicksort (a, a + N);
  show (a);
  transpose (a, b, 0, 0, 30, 30, 30);
  double_all (b, 16, 30);
  show (b);

  struct board empty = { 0, { 0 } };
  struct node *tree = grow (13, 1);
  printf ("%ld %a\n", queens (&empty), walk (tree));
  fell (tree);
  return 0;
}

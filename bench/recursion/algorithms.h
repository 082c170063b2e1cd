/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Eight recursive algorithms as a textbook has them, with no cut-off.  */

#ifndef BENCH_RECURSION_ALGORITHMS_H
#define BENCH_RECURSION_ALGORITHMS_H

#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#define TASK __attribute__ ((task)) static

TASK long
fibonacci (int n)
{
  return n < 2 ? n : fibonacci (n - 1) + fibonacci (n - 2);
}

constexpr int most_queens = 16;

static inline bool
is_safe (const char *board, int row, int column)
{
  for (int i = 0; i < row; i++)
    if (board[i] == column || board[i] - column == row - i
        || column - board[i] == row - i)
      return false;
  return true;
}

TASK long
queens (int n, int row, const char *board)
{
  if (row == n)
    return 1;
  long count = 0;
  char next[most_queens];
  memcpy (next, board, row);
  for (int column = 0; column < n; column++)
    if (is_safe (next, row, column))
      {
        next[row] = static_cast<char> (column);
        count += queens (n, row + 1, next);
      }
  return count;
}

static inline void
merge (int *a, int *spare, int low, int middle, int high)
{
  int i = low;
  int j = middle;
  int k = low;
  while (i < middle && j < high)
    spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
  while (i < middle)
    spare[k++] = a[i++];
  while (j < high)
    spare[k++] = a[j++];
  for (k = low; k < high; k++)
    a[k] = spare[k];
}

TASK void
merge_sort (int *a, int *spare, int low, int high)
{
  if (high - low < 2)
    return;
  int middle = low + (high - low) / 2;
  merge_sort (a, spare, low, middle);
  merge_sort (a, spare, middle, high);
  merge (a, spare, low, middle, high);
}

static inline int
partition (int *a, int low, int high)
{
  std::swap (a[low + (high - low) / 2], a[high]);
  int pivot = a[high];
  int i = low;
  for (int j = low; j < high; j++)
    if (a[j] < pivot)
      std::swap (a[i++], a[j]);
  std::swap (a[i], a[high]);
  return i;
}

TASK void
quicksort (int *a, int low, int high)
{
  if (low >= high)
    return;
  int place = partition (a, low, high);
  quicksort (a, low, place - 1);
  quicksort (a, place + 1, high);
}

/* Add the product of A and B to C.  Their order N is a power of 2, and their
   rows are LD apart.  */
TASK void
multiply (int n, const double *a, const double *b, double *c, long ld)
{
  if (n <= 16)
    {
      for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
          for (int j = 0; j < n; j++)
            c[i * ld + j] += a[i * ld + k] * b[k * ld + j];
      return;
    }
  int h = n / 2;
  multiply (h, a, b, c, ld);
  multiply (h, a, b + h, c + h, ld);
  multiply (h, a + h * ld, b, c + h * ld, ld);
  multiply (h, a + h * ld, b + h, c + h * ld + h, ld);
  multiply (h, a + h, b + h * ld, c, ld);
  multiply (h, a + h, b + h * ld + h, c + h, ld);
  multiply (h, a + h * ld + h, b + h * ld, c + h * ld, ld);
  multiply (h, a + h * ld + h, b + h * ld + h, c + h * ld + h, ld);
}

static inline uint64_t
mix (uint64_t x)
{
  for (int round = 0; round < 4; round++)
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
  return x;
}

/* Most nodes are leaves, and the others have eight children: on average, just
   under one.  So subtrees differ wildly in size.  */
static inline int
children_of (uint64_t node)
{
  return node == 0 ? 20000 : node >> 44 < (1 << 17) - 40 ? 8 : 0;
}

TASK long
search (uint64_t node)
{
  long count = 1;
  for (int i = 0; i < children_of (node); i++)
    count += search (mix (node + i + 1));
  return count;
}

static inline double
integrand (double x)
{
  return std::sin (1 / x);
}

/* The area from A to B, whose ends have the heights FA and FB.  */
TASK double
integrate (double a, double b, double fa, double fb, double tolerance)
{
  double middle = (a + b) / 2;
  double height = integrand (middle);
  if (std::fabs (fa + fb - 2 * height) * (b - a) < tolerance)
    return (fa + fb + 2 * height) * (b - a) / 4;
  return integrate (a, middle, fa, height, tolerance)
         + integrate (middle, b, height, fb, tolerance);
}

struct node
{
  node *left;
  node *right;
  long value;
};

TASK long
walk (const node *tree)
{
  return tree ? tree->value + walk (tree->left) + walk (tree->right) : 0;
}

#endif

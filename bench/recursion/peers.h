/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The same algorithms with OpenMP's tasks or with oneTBB.  Each calls the
   sequential one once so many LEVELS have been shared.  */

#ifndef BENCH_RECURSION_PEERS_H
#define BENCH_RECURSION_PEERS_H

#include "algorithms.h"

#include <numeric>
#include <vector>

#ifndef _OPENMP
#include <tbb/task_group.h>
#endif

namespace peer
{

inline int most_levels;

/* Call BODY with each number below COUNT, side by side.  */
template <typename Body>
void
fork (int count, const Body &body)
{
#ifdef _OPENMP
  for (int i = 1; i < count; i++)
#pragma omp task shared(body)
    body (i);
  body (0);
#pragma omp taskwait
#else
  tbb::task_group group;
  for (int i = 1; i < count; i++)
    group.run ([&body, i] { body (i); });
  body (0);
  group.wait ();
#endif
}

template <typename Body>
auto
sum (int count, const Body &body)
{
  std::vector<decltype (body (0))> parts (count);
  fork (count, [&] (int i) { parts[i] = body (i); });
  return std::accumulate (parts.begin () + 1, parts.end (), parts[0]);
}

inline long
fibonacci (int n, int levels = most_levels)
{
  if (levels <= 0 || n < 2)
    return ::fibonacci (n);
  return sum (2, [=] (int i) { return fibonacci (n - 1 - i, levels - 1); });
}

inline long
queens (int n, int row, const char *board, int levels = most_levels)
{
  if (levels <= 0 || row == n)
    return ::queens (n, row, board);
  return sum (n, [=] (int column) {
    char next[most_queens];
    memcpy (next, board, row);
    next[row] = static_cast<char> (column);
    return is_safe (next, row, column) ? queens (n, row + 1, next, levels - 3)
                                       : 0;
  });
}

inline void
merge_sort (int *a, int *spare, int low, int high, int levels = most_levels)
{
  if (levels <= 0 || high - low < 2)
    return ::merge_sort (a, spare, low, high);
  int ends[] = { low, low + (high - low) / 2, high };
  fork (2, [&] (int i) {
    merge_sort (a, spare, ends[i], ends[i + 1], levels - 1);
  });
  merge (a, spare, low, ends[1], high);
}

inline void
quicksort (int *a, int low, int high, int levels = most_levels)
{
  if (levels <= 0 || low >= high)
    return ::quicksort (a, low, high);
  int ends[] = { low - 1, partition (a, low, high), high + 1 };
  fork (2, [&] (int i) {
    quicksort (a, ends[i] + 1, ends[i + 1] - 1, levels - 1);
  });
}

inline void
multiply (int n, const double *a, const double *b, double *c, long ld,
          int levels = most_levels)
{
  if (levels <= 0 || n <= 16)
    return ::multiply (n, a, b, c, ld);
  long h = n / 2;
  fork (4, [=] (int quadrant) {
    long row = quadrant / 2 * h;
    long column = quadrant % 2 * h;
    for (long k : { 0L, h })
      multiply (n / 2, a + row * ld + k, b + k * ld + column,
                c + row * ld + column, ld, levels - 3);
  });
}

inline long
search (uint64_t node, int levels = most_levels)
{
  if (levels <= 0 || children_of (node) == 0)
    return ::search (node);
  return 1 + sum (children_of (node), [=] (int i) {
           return search (mix (node + i + 1), levels - 1);
         });
}

inline double
integrate (double a, double b, double fa, double fb, double tolerance,
           int levels = most_levels)
{
  double middle = (a + b) / 2;
  double height = integrand (middle);
  if (levels <= 0 || std::fabs (fa + fb - 2 * height) * (b - a) < tolerance)
    return ::integrate (a, b, fa, fb, tolerance);
  return sum (2, [=] (int i) {
    return i == 0 ? integrate (a, middle, fa, height, tolerance, levels - 1)
                  : integrate (middle, b, height, fb, tolerance, levels - 1);
  });
}

inline long
walk (const node *tree, int levels = most_levels)
{
  if (levels <= 0 || !tree)
    return ::walk (tree);
  return tree->value + sum (2, [=] (int i) {
           return walk (i == 0 ? tree->left : tree->right, levels - 1);
         });
}

}

#endif

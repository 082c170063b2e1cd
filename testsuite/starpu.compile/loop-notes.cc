/* What a parallel loop makes of each variable.  A race may not show in a run.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-fplugin-arg-starpu-verbose" } */

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

struct matrix
{
  double cells[9];
  double &operator() (int i, int j) { return cells[3 * i + j]; }
};

void unseen (double *row, int i);

void
scratch (int n, double *out)
{
  std::array<double, 4> row;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so; 'row' is private$" } */
    {
      for (int k = 0; k < 4; k++)
        row[k] = i * k;
      out[i] = *std::max_element (row.begin (), row.end ());
    }

  matrix m;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so; 'm' is private$" } */
    {
      for (int k = 0; k < 9; k++)
        m (k / 3, k % 3) = i + k;
      out[i] = m (1, 1) * m (2, 0);
    }

  double filled[8];
  char name[20];
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so; 'filled' is private; 'name' is private$" } */
    {
      unseen (filled, i);
      std::sprintf (name, "%d", i);
      out[i] = filled[3] + name[0];
    }

  std::array<double, 4> sorted;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so; 'sorted' is private$" } */
    {
      std::copy (out + n + i, out + n + i + 4, sorted.begin ());
      std::sort (sorted.begin (), sorted.end ());
      out[i] = sorted[1];
    }

  double stack[64];
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so; 'stack' is private$" } */
    {
      int top = 0;
      stack[top++] = i;
      while (top > 0)
        if (double x = stack[--top]; x > 1)
          {
            stack[top++] = x / 2;
            stack[top++] = x / 3;
          }
        else
          out[i] += x;
    }
}

double
shared (const int *order)
{
  std::array<double, 100> results;
  double scattered[100];
#pragma starpu parallel
  for (int i = 0; i < 100; i++) /* { dg-message "says so$" } */
    {
      results[i] = i;
      scattered[order[i]] = i;
    }
  return results[5] + scattered[5];
}

/* What a parallel loop makes of each variable.  A race may not show in a run.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-fplugin-arg-starpu-verbose" } */

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <random>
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

  double part[50];
#pragma starpu parallel
  for (int b = 0; b < n; b += 50) /* { dg-message "says so; 'part' is private$" } */
    {
      for (int i = b; i < b + 50; i++)
        part[i - b] = out[i];
      for (int i = b; i < b + 50; i++)
        out[i] = part[49 - (i - b)];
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

struct model
{
  std::map<int, int> counts;
  std::vector<std::vector<int>> lists;
  std::vector<bool> flags;
  std::mt19937 generator;
  long hits;

  void hit () { hits++; }

  void
  hazards (int n, const int *keys, double *out)
  {
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      counts[keys[i]]++; /* { dg-warning "may add an element" } */
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      lists[keys[i]].push_back (i); /* { dg-warning "change the same 'lists'" } */
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      flags[i] = keys[i]; /* { dg-warning "share their bytes" } */
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      out[i] = std::uniform_real_distribution<> () (generator); /* { dg-warning "change the same 'generator'" } */
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      hit (); /* { dg-warning "'hit' change the same" } */

#pragma starpu parallel
    for (int i = 0; i < n; i++) /* { dg-message "says so$" } */
      {
        std::mt19937 own (i);
        std::vector<bool> seen (n);
        seen[keys[i]] = true;
        lists[i].push_back (own () + counts.at (i) + seen[0] + flags[i]);
      }
  }
};

void
use (model &all)
{
  all.hazards (0, 0, 0);
}

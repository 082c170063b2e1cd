/* Dynamic programming.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

static int
least (int a, int b)
{
  return a < b ? a : b;
}

static int
most (int a, int b)
{
  return a > b ? a : b;
}

NEST
shortest_paths (int n, int d[n][n])
{
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i][k] + d[k][j] < d[i][j])
          d[i][j] = d[i][k] + d[k][j];
}

static void
run_shortest_paths (void)
{
  const int n = 800;
  void *data1 = integers (n * n, 100000);
  start ();
  shortest_paths (n, data1);
  stop ();
}

NEST
edit_distance (int m, int n, const unsigned char s[m], const unsigned char t[n],
               int d[m + 1][n + 1])
{
  for (int i = 0; i <= m; i++)
    d[i][0] = i;
  for (int j = 0; j <= n; j++)
    d[0][j] = j;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++)
      d[i][j] = least (least (d[i - 1][j], d[i][j - 1]) + 1,
                       d[i - 1][j - 1] + (s[i - 1] != t[j - 1]));
}

static void
run_edit_distance (void)
{
  const int m = 6000, n = 6000;
  void *data2 = bytes (m, 4);
  void *data3 = bytes (n, 4);
  void *data4 = integers ((m + 1) * (n + 1), 1);
  start ();
  edit_distance (m, n, data2, data3, data4);
  stop ();
}

NEST
folding (int n, const unsigned char bases[n], int pairs[n][n])
{
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      {
        pairs[i][j] = pairs[i + 1][j - 1] + (bases[i] + bases[j] == 3);
        for (int k = i; k < j; k++)
          pairs[i][j] = most (pairs[i][j], pairs[i][k] + pairs[k + 1][j]);
      }
}

static void
run_folding (void)
{
  const int n = 1400;
  void *data1 = bytes (n, 4);
  void *data2 = integers (n * n, 1);
  start ();
  folding (n, data1, data2);
  stop ();
}

NEST
matrix_chain (int n, const int sizes[n + 1], int cost[n][n])
{
  for (int length = 1; length < n; length++)
    for (int i = 0; i < n - length; i++)
      {
        int j = i + length;
        int best = 1 << 30;
        for (int k = i; k < j; k++)
          best = least (best, cost[i][k] + cost[k + 1][j]
                                  + sizes[i] * sizes[k + 1] * sizes[j + 1]);
        cost[i][j] = best;
      }
}

static void
run_matrix_chain (void)
{
  const int n = 1200;
  void *data1 = integers (n + 1, 40);
  void *data2 = integers (n * n, 1);
  start ();
  matrix_chain (n, data1, data2);
  stop ();
}

NEST
knapsack (int n, int room, const int weight[n], const int value[n],
          int best[n + 1][room])
{
  for (int i = 1; i <= n; i++)
    for (int w = 0; w < room; w++)
      best[i][w] = w < weight[i - 1]
                       ? best[i - 1][w]
                       : most (best[i - 1][w],
                               best[i - 1][w - weight[i - 1]] + value[i - 1]);
}

static void
run_knapsack (void)
{
  const int n = 600, room = 60000;
  void *data2 = integers (n, 500);
  void *data3 = integers (n, 500);
  void *data4 = integers ((n + 1) * room, 1);
  start ();
  knapsack (n, room, data2, data3, data4);
  stop ();
}

const struct benchmark dynamic[] = { { "shortest-paths", run_shortest_paths },
                                     { "edit-distance", run_edit_distance },
                                     { "folding", run_folding },
                                     { "matrix-chain", run_matrix_chain },
                                     { "knapsack", run_knapsack },
                                     { NULL, NULL } };

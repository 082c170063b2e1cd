// SPDX-License-Identifier: GPL-3.0-or-later
// Break the promise that the argument names.  The message must point at the line
// whose comment bears that name.  With no argument, break none.

#include <cstdio>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#define TASK __attribute__ ((task)) static void

static int cells[64 * 64], places[4] = { 0, 1, 2, 9 };

TASK
indexed (std::span<int> x, int n)
{
  for (int i = 0; i < n; i++)
    x[places[i]] = 1; /* false_extent */
}

TASK
tile (int *t, int ld, int k)
{
#pragma starpu writes t, 4, strided(4, ld)
  memset (t + places[k], 0, sizeof *t); /* false_statement */
}

TASK
peek (int *x, bool writes)
{
#pragma starpu reads x, 1
  if (writes)
    *x = 1; /* false_mode */
}

TASK
sum (std::span<const int> x, int *total)
{
  int own = 0;
  for (int i = 0; i < 4; i++)
    own += x[places[i]]; /* false_read */
  *total = own;
}

// What a task allocates is its own.
TASK
allocates (int n, int *result)
{
  std::vector<int> own (n, 1);
  std::map<int, std::string> names;
  for (int i = 0; i < n; i++)
    names[i] = std::string (40, 'x') + std::to_string (i);
  *result = own[n - 1] + names[n - 1][40];
}

static void
shift (int distance)
{
#pragma starpu parallel
  for (int i = 0; i < 32; i++)
    cells[i + distance] = cells[i] + 1; /* carried */
}

static void
scatter (int mask)
{
#pragma starpu parallel
  for (int i = 0; i < 8; i++)
    cells[i & mask] = i; /* colliding */
}

static int
correct_loop ()
{
  int total = 0, bins[4] = {};
#pragma starpu parallel
  for (int i = 0; i < 100; i++)
    {
      std::vector<int> scratch (4, i);
      total += scratch[3];
      bins[cells[i] & 3]++;
      cells[1000 + i] = cells[0];
    }
  return total + bins[0];
}

int
main (int argc, char **argv)
{
  auto is = [=] (const char *name) { return argc > 1 && !strcmp (argv[1], name); };
  int result, total;
  indexed ({ cells, 8 }, is ("false_extent") ? 4 : 3);
  tile (cells, 64, is ("false_statement") ? 3 : 2);
  peek (cells, is ("false_mode"));
  sum ({ cells, is ("false_read") ? 9UL : 10UL }, &total);
  allocates (5, &result);
  shift (is ("carried") ? 1 : 32);
  scatter (is ("colliding") ? 3 : 7);
  printf ("%d %d %d\n", result, total, correct_loop ());
}

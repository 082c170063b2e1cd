// SPDX-License-Identifier: GPL-3.0-or-later
// `offload' takes plain pointers, tiles, members, structures of pointers and
// globals.
// { dg-options "-std=c++17 -fplugin-arg-starpu-no-warn=serialised" }
// { dg-targets cpu opencl }

#include <cstdio>
#include <vector>

#define OFFLOAD __attribute__ ((task, offload))

enum { N = 256 };

static int gain = 2, table[N * N];
static struct { int bias; float unused; } settings = { 3, 0 };

struct grid
{
  int n;
  int *from, *to;
  long total;
};

OFFLOAD static void
slice (const int *x, int *y, int lo, int hi)
{
  for (int i = lo; i < hi; i++)
    y[i] = x[i] * gain + settings.bias;
}

OFFLOAD static void
tile (int b, int ld, const int *x, int *y)
{
  for (int i = 0; i < b; i++)
    for (int j = 0; j < b; j++)
      y[i * ld + j] += x[j * ld + i];
}

OFFLOAD static void
smooth (grid *g)
{
  for (int i = 1; i < g->n - 1; i++)
    g->to[i] = g->from[i - 1] + g->from[i + 1];
}

OFFLOAD static void
add_up (grid &g)
{
  for (int i = 0; i < g.n; i++)
    g.total += g.to[i];
}

OFFLOAD static void
by_value (grid g)
{
  for (int i = 0; i < g.n; i++)
    g.from[i] = g.to[i] % 7;
}

OFFLOAD static void
fill_table (int k)
{
  for (int i = 0; i < N * N; i++)
    table[i] = i % k;
}

struct field
{
  OFFLOAD void
  scale ()
  {
    for (size_t i = 0; i < values.size (); i++)
      values[i] = values[i] * factor + table[i];
  }

  int factor;
  std::vector<int> values;
};

static long
digest (const int *x)
{
  long sum = 0;
  for (int i = 0; i < N * N; i++)
    sum = (sum * 31 + x[i]) % 1000003;
  return sum;
}

int
main ()
{
  std::vector<int> x (N * N, 1), y (N * N, 5);
  for (int round = 0; round < 2; round++)
    {
      fill_table (5 + round);
      slice (table, x.data (), 0, N * N / 2);
      gain++;
      slice (table, x.data (), N * N / 2 + 9, N * N);
      for (int i = 0; i < N; i += 64)
        for (int j = 0; j < N; j += 128)
          tile (64, N, &x[j * N + i], &y[i * N + j]);
      printf ("%ld %ld\n", digest (x.data ()), digest (y.data ()));

      grid g = { N * N, y.data (), x.data (), round };
      smooth (&g);
      add_up (g);
      by_value (g);
      field f = { round + 2, y };
      f.scale ();
      printf ("%ld %ld %ld\n", g.total, digest (y.data ()), digest (f.values.data ()));
    }
}

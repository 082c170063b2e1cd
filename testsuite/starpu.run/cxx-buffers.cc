/* C++ buffers, in templates too.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20 -Wno-psabi" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/cxx-tasks.h"

#include <complex>
#include <string>

#define REDUCE(operation) __attribute__ ((reduction (operation)))

TASK void
place (point &p, const double &x)
{
  linger ();
  p = { x, x };
}
template <size_t N, size_t M>
TASK void
corner (int (&a)[N][M])
{
  linger ();
  a[N - 1][M - 1] = N * M;
}
template <typename... Values>
TASK void
fold (long &sum, Values... values)
{
  linger ();
  sum = (0 + ... + values);
}
template <typename Function>
TASK void
map (std::span<int> s, Function f)
{
  linger ();
  for (int &each : s)
    each = f (each);
}
template <typename T>
TASK void
special (T &x)
{
  x = 1;
}
template <>
void
special (char &x)
{
  linger ();
  x = 2;
}
template <typename T> void explicit_one (T &x) TASK;
template <typename T>
void
explicit_one (T &x)
{
  linger ();
  x = 3;
}
template void explicit_one (int &);
template <typename T>
TASK void
total (std::span<const T> s, REDUCE ("+") T &sum)
{
  for (T each : s)
    sum += each;
}
TASK void
histogram (int bin, REDUCE ("+") ints &bins)
{
  bins[bin]++;
}
TASK void
largest (int x, REDUCE ("max") std::array<int, 2> &m)
{
  m[x % 2] = std::max (m[x % 2], x);
}
TASK void
overwrite (__attribute__ ((output)) ints &v)
{
  for (int &each : v)
    each = 5;
}
TASK void
append (__attribute__ ((untracked)) std::string &log, char &)
{
  log += "x";
}

namespace outer::inner
{
template <typename T> struct grid
{
  std::vector<T> cells = std::vector<T> (4);
  TASK static void
  step (std::span<T> s, T by)
  {
    linger ();
    for (T &each : s)
      each += by;
  }
  TASK static void outside (std::vector<T> &v);
  TASK friend void
  touch (std::span<T> s, grid *__attribute__ ((untracked)) g)
  {
    s[0] = g ? 1 : 0;
  }
  void
  run ()
  {
#pragma starpu task priority(sizeof(T))
    step (cells, 2);
    outside (cells);
#pragma starpu wait cells
  }
};
template <typename T>
void
grid<T>::outside (std::vector<T> &v)
{
  v[0] *= 3;
}
}

TASK void
recurse (std::span<int> s)
{
  if (s.size () == 1)
    {
      s[0]++;
      return;
    }
  recurse (s.first (s.size () / 2));
  recurse (s.subspan (s.size () / 2));
}

void
buffers ()
{
  ints v{ 1, 2, 3, 4 }, w{ 9 }, none, bins (2, 10);
  std::array<int, 2> most{ -5, 100 };
  int matrix[2][3] = {}, three = 0, all = 1;
  long sum = 0, folded;
  double real = 0, x = 2;
  point p;
  char c, token;
  std::string log;
  bump (v);
  bump (none);
  v.swap (w);
  add (w, sum, 3);
  add (std::span<const int> (w).first (2), sum);
  place (p, x);
  x = 100;
  add (p, real);
  add (point{ 1, 2 }, real);
  corner (matrix);
  fold (folded, 1, 'a', 3L, short (-4));
  map (w, [x] (int each) { return each + int (x); });
  map (
      w, +[] (int each) { return -each; });
  recurse (w);
  special (c);
  explicit_one (three);
  total<int> (w, all);
  total<int> (v, all);
  std::complex<double> z (1, 1), zs[] = { { 1, 2 }, { 3, 4 } };
  total<std::complex<double>> (zs, z);
  for (int i = 0; i < 5; i++)
    {
      histogram (i % 2, bins);
      largest (i, most);
      append (log, token);
    }
  overwrite (v);
#pragma starpu wait w
  SHOW (w[3]);
#pragma starpu wait std::span(bins).last(1)
  SHOW (bins[1]);
#pragma starpu wait most
  SHOW (most[0] + most[1]);
#pragma starpu wait &p
  SHOW (p.y);
#pragma starpu wait std::span < int, 3>(matrix[1])
  SHOW (matrix[1][2]);
#pragma starpu wait
  SHOW (sum);
  SHOW (real);
  SHOW (folded);
  SHOW (c);
  SHOW (three);
  SHOW (all);
  SHOW (z.imag ());
  SHOW (v[0]);
  SHOW (log.size ());

  outer::inner::grid<float> g;
  g.run ();
  SHOW (g.cells[0]);
  touch (g.cells, &g);
#pragma starpu wait g.cells.data(), 1
  SHOW (g.cells[0]);
}

__attribute__ ((task)) void
compare_identities (const std::vector<int> &a, std::vector<int> &b)
{
  b[0] = &a == &b;
}

static void
identities ()
{
  std::vector<int> v (1), w (1, 7);
  compare_identities (v, v);
  compare_identities (v, w);
#pragma starpu wait
  SHOW (v[0]);
  SHOW (w[0]);
}

int
main ()
{
  identities ();
  buffers ();
}

/* C++ buffers, class values, lifetimes and exceptions.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20 -Wno-psabi" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/slow-task.h"

#include <array>
#include <complex>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#define TASK __attribute__ ((task))
#define REDUCE(operation) __attribute__ ((reduction (operation)))
#define SHOW(value) printf ("line %d: %g\n", __LINE__, double (value))

using ints = std::vector<int>;
struct point
{
  double x, y;
};

template <typename Range>
TASK void
bump (Range &range)
{
  linger ();
  for (auto &each : range)
    each++;
}

TASK void
bump_span (std::span<int> s)
{
  linger ();
  for (int &each : s)
    each++;
}
TASK void
bump_three (const std::span<int, 3> &s)
{
  linger ();
  s[2]++;
}
TASK void
add (std::span<const int> s, long &sum)
{
  linger ();
  for (int each : s)
    sum += each;
}
TASK void
add (const ints &v, long &sum, int factor = 2)
{
  linger ();
  for (int each : v)
    sum += factor * each;
}
TASK void
add (const std::array<int, 2> &a, double &sum)
{
  linger ();
  sum += a[0] + a[1];
}
TASK void
add (const point &p, double &sum)
{
  linger ();
  sum += p.x + p.y;
}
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
TASK void
generic (auto &place, auto value)
{
  linger ();
  place = value;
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
length (std::string text, size_t &n)
{
  linger ();
  n = text.size ();
}
TASK void
own (std::unique_ptr<int> p, int &x)
{
  linger ();
  x = *p;
}
TASK void
share (const std::shared_ptr<int> p, int &x)
{
  linger ();
  x = *p;
}
TASK void
consume (ints v, int &x)
{
  linger ();
  v.push_back (7);
  x = v.size ();
}
TASK void
run (std::function<int ()> f, int &x)
{
  linger ();
  x = f ();
}
TASK void
paired (std::pair<int, double> p, std::tuple<int, long> t, int &x)
{
  x = p.first + std::get<1> (t);
}
struct alignas (128) aligned
{
  int value;
};
struct empty
{
};
TASK void
odd (empty, aligned a, double point::*member, std::nullptr_t, int &x)
{
  x = a.value + point{ 1, 2 }.*member;
}
TASK void
with_statics (int &x)
{
  static const std::string name = "four";
  struct local
  {
    virtual int
    get ()
    {
      return name.size ();
    }
  };
  auto [a, b] = point{ 1, 2 };
  auto f = [&] (auto more) { return local ().get () + more + x; };
  x = f (a + b);
}
TASK void
fail (int code, int &)
{
  linger ();
  throw code;
}
TASK void
guarded (int &x)
try
  {
    throw 4;
  }
catch (int code)
  {
    x = code;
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

ints
make ()
{
  ints v (3);
  bump (v);
  return v;
}
ints
make_either (bool first)
{
  ints a (2), b (3);
  bump (b);
  if (first)
    return a;
  return b;
}
std::array<int, 64>
make_array ()
{
  std::array<int, 64> a{};
  bump (a);
  return a;
}
void
by_value (ints v)
{
  bump (v);
}
void
by_reference (ints &v)
{
  bump_span ({ v.data () + 1, 2 });
}
template <typename T>
void
in_template ()
{
  T v{ 1, 2 };
  bump (v);
}
struct owner
{
  ints v = ints (3);
};
struct starter
{
  starter (ints v) { bump (v); }
  starter ()
  {
    int a[2] = {};
    bump (a);
  }
};

void
lifetimes ()
{
  static long sum;
  static double real;
  {
    ints v (4);
    bump (v);
  }
  REPORT ();
  {
    ints v (4);
    bump_span (v);
  }
  REPORT ();
  {
    ints v (4);
    bump_span ({ v.data () + 1, 2 });
  }
  REPORT ();
  {
    ints v (4);
    bump_span ({ v.begin (), v.end () });
  }
  REPORT ();
  {
    ints v (4);
    bump_span ({ &v[1], 2 });
  }
  REPORT ();
  {
    ints v (4);
    bump_span (std::span (v).subspan (1));
  }
  REPORT ();
  {
    ints v (4);
    std::span s (v);
    bump_span (s.last (1));
  }
  REPORT ();
  {
    ints v (4);
    std::span<int> s;
    s = v;
    bump_span (s);
  }
  REPORT ();
  {
    ints v (4);
    auto &r = v;
    bump (r);
  }
  REPORT ();
  {
    ints v (4);
    by_reference (v);
  }
  REPORT ();
  {
    ints v (4);
    [&] { bump (v); }();
  }
  REPORT ();
  {
    ints v (4);
    [v] () mutable { bump (v); }();
  }
  REPORT ();
  {
    ints v (4);
    auto f = [] (auto &w) { bump (w); };
    f (v);
  }
  REPORT ();
  {
    ints v (4);
    bump (v);
    ints w = std::move (v);
  }
  REPORT ();
  {
    ints v (4);
    bump (v);
    {
      ints w;
      w.swap (v);
    }
    REPORT ();
  }
  {
    std::vector<ints> vs (1, ints (4));
    for (auto &v : vs)
      bump (v);
  }
  REPORT ();
  {
    ints vs[2] = { { 1 }, { 2 } };
    bump (vs[1]);
  }
  REPORT ();
  {
    std::array<ints, 2> vs = { ints{ 1 }, ints{ 2 } };
    bump (vs[1]);
  }
  REPORT ();
  {
    owner o;
    bump (o.v);
  }
  REPORT ();
  {
    auto [v] = owner ();
    bump (v);
  }
  REPORT ();
  {
    auto [x, y] = point{ 1, 2 };
    generic (y, 3);
  }
  REPORT ();
  {
    auto p = std::make_unique<int[]> (4);
    bump_span ({ p.get (), 4 });
  }
  REPORT ();
  {
    std::array<int, 3> a{};
    bump_three (a);
  }
  REPORT ();
  {
    int a[3] = {};
    bump_span (a);
  }
  REPORT ();
  {
    int n = 3;
    int a[n];
    a[0] = 0;
    bump_span ({ &a[0], 1 });
  }
  REPORT ();
  {
    auto &&v = ints (4);
    bump (v);
  }
  REPORT ();
  {
    const auto &a = std::array{ 1, 2 };
    add (a, real);
  }
  REPORT ();
  if (ints v (4); !v.empty ())
    bump (v);
  REPORT ();
  add (ints{ 1, 2, 3 }, sum, 1);
  REPORT ();
  add (std::span<const int> (ints (3, 1)), sum);
  REPORT ();
  add (std::array{ 1, 2 }, real);
  REPORT ();
  add (std::span<const int> ({ 4, 5, 6 }), sum);
  REPORT ();
  sum < 0 ? void () : add (ints{ 1 }, sum, 1);
  REPORT ();
  by_value (ints (3));
  REPORT ();
  in_template<ints> ();
  REPORT ();
  in_template<int[2]> ();
  REPORT ();
  starter (ints (2));
  REPORT ();
  starter ();
  REPORT ();
  SHOW (make ()[2]);
  REPORT ();
  SHOW (make_either (false)[2]);
  REPORT ();
  SHOW (make_array ()[63]);
  REPORT ();
  try
    {
      ints v (4);
      bump (v);
      throw 1;
    }
  catch (int)
    {
      REPORT ();
    }
  add (std::span<const int> (make ()), sum);
#pragma starpu wait
  REPORT ();
  SHOW (sum);
  SHOW (real);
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

void
values ()
{
  size_t n[2];
  int x[9] = {};
  auto shared = std::make_shared<int> (6);
  ints v (3);
  std::string text (100, 'x');
  length ("short", n[0]);
  length (text, n[1]);
  text.clear ();
  own (std::make_unique<int> (5), x[0]);
  share (shared, x[1]);
  consume (v, x[2]);
  run ([shared] { return *shared; }, x[3]);
  paired ({ 1, 2 }, { 3, 4 }, x[4]);
  odd ({}, { 8 }, &point::y, nullptr, x[5]);
  with_statics (x[6]);
  guarded (x[7]);
#pragma starpu wait
  SHOW (n[0] + n[1]);
  SHOW (shared.use_count ());
  SHOW (v.size ());
  for (int each : x)
    SHOW (each);
  for (int round = 0; round < 2; round++)
    try
      {
        fail (round, x[8]);
        fail (5, x[8]);
#pragma starpu wait
      }
    catch (int code)
      {
        SHOW (code);
      }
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
  lifetimes ();
  buffers ();
  values ();
}

/* The end of a C++ local or temporary waits for the tasks that use it.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20 -Wno-psabi" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/cxx-tasks.h"

#include <memory>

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

int
main ()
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

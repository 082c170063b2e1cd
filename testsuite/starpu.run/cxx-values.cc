/* Class values as arguments, and what a C++ body may contain.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20 -Wno-psabi" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unbounded" } */

#include "aux/cxx-tasks.h"

#include <functional>
#include <memory>
#include <string>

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

int
main ()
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

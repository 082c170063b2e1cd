/* Calls and pragmas in the less usual places of C++.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/slow-task.h"

#include <array>
#include <coroutine>
#include <span>
#include <utility>
#include <vector>

#define TASK __attribute__ ((task))
#define SHOW(value) printf ("line %d: %d\n", __LINE__, int (value))

using ints = std::vector<int>;

TASK void
bump (ints &v)
{
  linger ();
  v[0]++;
}
TASK void
bump_span (std::span<int> s) noexcept
{
  linger ();
  s[0]++;
}
TASK void
look (const ints &v)
{
  linger ();
}
TASK void
set (int &x, const int &to)
{
  linger ();
  x = to;
}
extern "C" TASK void
plain (int &x)
{
  x++;
}
TASK auto
deduced (int &x)
{
  x++;
}
struct cell
{
  int value;
};
TASK void
operator+= (cell &c, int more)
{
  c.value += more;
}
template <typename T>
TASK void
sized (T &x) requires (sizeof (T) == 1)
{
  x = 1;
}
template <typename T>
TASK void
sized (T &x) requires (sizeof (T) > 1)
{
  x = 2;
}
template <typename T>
TASK void
forwarded (T &&x)
{
  x++;
}
template <int N>
TASK void
countdown (int &x)
{
  x += N;
  if constexpr (N > 0)
    countdown<N - 1> (x);
}
template <typename T> void later (T &x);
template <typename T>
TASK void
later (T &x)
{
  linger ();
  x++;
}

struct tracked
{
  static inline int alive;
  const tracked *self = this;
  tracked () { __atomic_add_fetch (&alive, 1, __ATOMIC_SEQ_CST); }
  tracked (const tracked &) : tracked () {}
  ~tracked () { __atomic_sub_fetch (&alive, 1, __ATOMIC_SEQ_CST); }
};
TASK void
keep (tracked t, int &x)
{
  linger ();
  x = t.self == &t;
}
TASK void
pass_on (tracked t, int &x)
{
  keep (t, x);
}

struct matrix
{
  ints cells = ints (2);
  std::span<int>
  row ()
  {
    return cells;
  }
  void
  step ()
  {
    bump (cells);
  }
  operator std::span<int> () { return cells; }
};
struct base
{
  int b = 0;
};
struct derived : virtual base
{
  explicit derived (ints v) { bump (v); }
  ~derived ()
  {
    ints v (1);
    bump (v);
  }
};
struct waiting
{
  ints v = ints (1);
  waiting () { bump (v); }
  ~waiting ()
  {
#pragma starpu wait v
    SHOW (v[0]);
  }
};

struct routine
{
  struct promise_type
  {
    routine
    get_return_object ()
    {
      return {};
    }
    std::suspend_never
    initial_suspend ()
    {
      return {};
    }
    std::suspend_never
    final_suspend () noexcept
    {
      return {};
    }
    void
    return_void ()
    {
    }
    void
    unhandled_exception ()
    {
    }
  };
};

routine
coroutine ()
{
  int x = 0;
  set (x, 3);
  co_await std::suspend_never ();
#pragma starpu wait &x
  SHOW (x);
  REPORT ();
  {
    ints v (1);
    bump (v);
  }
  REPORT ();
  {
    int y;
    set (y, 1);
  }
  REPORT ();
}

int
result ()
{
  int x;
  set (x, 4);
  return x;
}
std::pair<ints, int>
wrapped ()
{
  ints v (1);
  bump (v);
  return { std::move (v), 1 };
}
matrix
returned ()
{
  matrix m;
  m.step ();
  return m;
}
template <typename F, typename... A>
void
relay (F f, A &&...a)
{
  f (std::forward<A> (a)...);
}
void
handled (ints v)
try
  {
    bump (v);
    throw 1;
  }
catch (int)
  {
  }

template <typename... Vectors>
void
generic (Vectors &...vs)
{
  (bump (vs), ...);
  auto finish = [] (auto &v) {
#pragma starpu task priority(int(v.size())) target("cpu")
    bump (v);
#pragma starpu wait v
    SHOW (v[0]);
  };
  (finish (vs), ...);
}

int
main ()
{
  {
    matrix m;
    bump_span (m.row ());
  }
  REPORT ();
  {
    matrix m;
    bump_span (m);
  }
  REPORT ();
  {
    matrix m;
    m.step ();
  }
  REPORT ();
  bump_span (matrix ().row ());
  REPORT ();
  {
    ints v (1);
    relay (bump, v);
  }
  REPORT ();
  {
    int x;
    relay (set, x, 1);
  }
  REPORT ();
  {
    ints a (1), b (1);
    bump (finished ? a : b);
  }
  REPORT ();
  {
    ints v (1);
    std::span<int> parts[] = { v };
    for (auto s : parts)
      bump_span (s);
  }
  REPORT ();
  {
    int a[2] = {};
    std::vector<std::span<int>> parts;
    parts.push_back (a);
    bump_span (parts[0]);
  }
  REPORT ();
  {
    int a[2] = {};
    auto f = [s = std::span (a)] { bump_span (s); };
    f ();
  }
  REPORT ();
  {
    std::pair<ints, ints> p{ ints (1), ints (1) };
    auto &[a, b] = p;
    bump (b);
  }
  REPORT ();
  {
    auto [v, n] = std::pair (ints (1), 1);
    bump (v);
  }
  REPORT ();
  {
    int x = 0;
    later (x);
  }
  REPORT ();
  for (auto v : { ints (1) })
    bump (v);
  REPORT ();
  for (auto &v : std::array{ ints (1) })
    bump (v);
  REPORT ();
  look ({ 1, 2 });
  REPORT ();
  look (finished ? ints (1) : ints (2));
  REPORT ();
  {
    derived d (ints (1));
    REPORT ();
  }
  REPORT ();
  waiting ();
  REPORT ();
  handled (ints (1));
  REPORT ();
  SHOW (result ());
  REPORT ();
  SHOW (wrapped ().first[0]);
  REPORT ();
  SHOW (returned ().cells[0]);
  REPORT ();
  coroutine ();

  ints a (1), b (2);
  generic (a, b);
  int x = 0, y = 0, kept[2];
  char c;
  cell sum{ 1 };
  set (x, 5);
  set (y, x);
  plain (y);
  deduced (y);
  forwarded (y);
  countdown<3> (y);
  sum += 2;
  sized (c);
  sized (x);
#pragma starpu task priority(1)
  keep (tracked (), kept[0]);
  pass_on ({}, kept[1]);
#pragma starpu wait
  SHOW (x);
  SHOW (y);
  SHOW (c);
  SHOW (sum.value);
  SHOW (kept[0] + kept[1]);
  SHOW (tracked::alive);
}

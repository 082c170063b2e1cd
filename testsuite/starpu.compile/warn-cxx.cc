// SPDX-License-Identifier: GPL-3.0-or-later
// Mistakes with containers, templates and lambdas, and code that only resembles them.
// { dg-options "-std=c++20 -D_GLIBCXX_NO_ASSERTIONS" }
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unseen" } */

#include <algorithm>
#include <array>
#include <atomic>
#include <iostream>
#include <memory>
#include <numeric>
#include <span>
#include <thread>
#include <vector>

#define TASK __attribute__ ((task)) void

TASK scale (std::span<float> x) { for (float &each : x) each *= 2; }
TASK grow (std::vector<float> &x) { std::fill (x.begin (), x.end (), 1); }
TASK total (const std::vector<float> &x, __attribute__ ((reduction ("+"))) float &sum) { sum = std::accumulate (x.begin (), x.end (), sum); }
TASK most (int x, __attribute__ ((reduction ("max"))) int &m) { m = std::max (m, x); }
template <typename T> TASK bump (std::array<T, 4> &x) { for (T &each : x) each++; }

struct waiter
{
  ~waiter ()
  {
#pragma starpu wait
  }
};

struct owner
{
  std::vector<float> cells = std::vector<float> (4);
};

float
returns_member ()
{
  owner local;
  grow (local.cells);
  return local.cells[0];
}

float
right (int n)
{
  std::vector<float> v (100), w (100);
  auto finish = [] {
#pragma starpu wait
  };
  grow (v);
  w[0] = v.size ();
  v.swap (w);
  v[0] = 1;
  finish ();
  {
    waiter scope;
    grow (v);
  }
  v[0] = 2;
  scale (std::span (v).first (50));
  v[50] = 3;
  finish ();
  w.reserve (200);
  grow (w);
  w.push_back (1);
  finish ();
  grow (v);
  w = std::move (v);
  v.assign (4, 0);
  return v[0];
}

TASK inclusive (std::span<float> x) { for (size_t i = 0; i <= x.size (); i++) x[i] = 0; } // { dg-error "past the end" }
TASK at_size (std::vector<int> &x) { x[x.size ()] = 0; } // { dg-error "past the end" }
TASK fifth (std::array<int, 4> &x) { x[4] = 0; } // { dg-error "past the end" }
TASK adds (__attribute__ ((output)) std::span<int> y) { for (int &each : y) each++; } // { dg-warning "output-read" }
TASK sums (std::vector<int> &x, int &sum) { for (int each : x) sum += each; }
TASK copies (std::span<int> x, std::span<int> y) { std::copy (x.begin (), x.end (), y.begin ()); }
TASK sorts (std::span<int> x) { std::sort (x.begin (), x.end ()); }

std::atomic<int> calls;
std::vector<int> history;
TASK counts () { calls++; }
TASK records (int x) { history.push_back (x); } // { dg-warning "take turns, as each writes history" }

TASK least (int x, __attribute__ ((reduction ("max"))) int &m) { m = std::min (m, x); } // { dg-warning "another operator" }

TASK shows (__attribute__ ((reduction ("+"))) int &sum) { std::cout << ++sum; } // { dg-warning "passed on" }
// { dg-warning "take turns" "" { target *-*-* } .-1 }

double measure ();
static std::vector<int> primes{ 2, 3 }, filled (2);
static std::array<int, 2> squares{ 1, 4 };
static std::string title = "title";
void set_up () { filled[0] = 1; }

TASK
looks_up (int &x)
{
  static double unit = measure ();
  static std::vector<int> own{ 1, 2 };
  x = unit * primes[x] + own.at (x);
  for (int each : squares)
    x += each;
  for (char each : title)
    x += each;
  x += filled[x];
}

struct counted { mutable int uses; void use () const; };
TASK uses (std::span<counted> x) { x[0].use (); }

void
counts_in_member (counted *all, int n, std::vector<float> &v)
{
  for (all->uses = 0; n-- > 0; all->uses++)
    grow (v);
  if (all->uses == 0)
    v[0] = 0;
}

// SPDX-License-Identifier: GPL-3.0-or-later
// Results that are objects or references, and recursion in members, templates
// and lambdas.
// { dg-options "-std=c++20" }

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#define TASK __attribute__ ((task))

static std::atomic<int> alive;

// It cannot be moved, and knows its own address.
struct pinned
{
  explicit pinned (int v) : value (v), self (this) { alive++; }
  pinned (const pinned &) = delete;
  ~pinned () { alive -= self == this; }
  int value;
  pinned *self;
};

TASK pinned pin (int n) { return pinned (n); }
TASK std::string spell (int n) { return n < 2 ? std::string (20, char ('a' + n)) : spell (n - 1) + spell (n - 2); }

struct tree
{
  std::unique_ptr<tree> left, right;
  int value = 0;

  TASK int depth () const { return 1 + std::max (left ? left->depth () : 0, right ? right->depth () : 0); }
};

TASK std::unique_ptr<tree>
grow (int n)
{
  if (n <= 0)
    return nullptr;
  auto left = grow (n - 1);
  auto right = grow (n - 3);
  auto made = std::make_unique<tree> ();
  made->left = std::move (left);
  made->right = std::move (right);
  return made;
}

TASK std::vector<int>
sorted (std::vector<int> v)
{
  if (v.size () < 2)
    return v;
  auto middle = v.begin () + v.size () / 2;
  std::vector<int> a = sorted ({ v.begin (), middle });
  std::vector<int> b = sorted ({ middle, v.end () });
  std::merge (a.begin (), a.end (), b.begin (), b.end (), v.begin ());
  return v;
}

template <typename T>
TASK void
sort_span (std::span<T> s)
{
  if (s.size () < 2)
    return;
  size_t half = s.size () / 2;
  sort_span (s.first (half));
  sort_span (s.subspan (half));
  std::inplace_merge (s.begin (), s.begin () + half, s.end ());
}

template <typename Iterator>
TASK void
sort_range (Iterator first, Iterator last)
{
  if (last - first < 2)
    return;
  Iterator middle = first + (last - first) / 2;
  std::nth_element (first, middle, last);
  sort_range (first, middle);
  sort_range (middle + 1, last);
}

TASK long
total (const std::vector<int> &v, int lo, int hi)
{
  if (hi - lo == 1)
    return v[lo];
  std::vector<long> parts (2);
  int ends[] = { lo, (lo + hi) / 2, hi };
  auto add = [&] (int i) { parts[i] += total (v, ends[i], ends[i + 1]); };
  add (0);
  add (1);
  return parts[0] + parts[1];
}

struct point { int x, y; };
TASK const point &leftmost (const point &a, const point &b) { return a.x < b.x ? a : b; }
TASK std::vector<int> &same (std::vector<int> &v) { return v; }

int
main ()
{
  {
    pinned a = pin (1), b = pin (2);
    pinned c = a.value > 5 ? pin (3) : pinned (4);
    pin (5);
    printf ("%d %d %d\n", a.value, b.value, c.value);
  }
  std::string word = spell (9);
  printf ("%d %zu %c %d\n", alive.load (), word.size (), word[333], grow (12)->depth ());

  std::vector<int> v (300);
  for (int i = 0; i < 300; i++)
    v[i] = i * 7919 % 503;
  std::vector<int> a = sorted (v), b = v, c = v;
  sort_span (std::span (b));
  sort_range (c.begin (), c.end ());
  printf ("%d %d %d %ld\n", a == b, a == c, std::is_sorted (a.begin (), a.end ()), total (v, 0, 300));

  point p = { 1, 2 }, q = { 0, 3 };
  auto twice = [] (int n) TASK { return 2 * n; };
  printf ("%d %d %d\n", &leftmost (p, q) == &q, &same (v) == &v, twice (2) + twice (3));
}

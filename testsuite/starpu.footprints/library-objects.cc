// SPDX-License-Identifier: GPL-3.0-or-later
// Lists, shared pointers, callbacks and virtual functions.
// { dg-options "-std=c++17 -fplugin-arg-starpu-no-warn=unbounded,serialised" }

#include <cstdio>
#include <list>
#include <memory>
#include <queue>
#include <unordered_map>

#define TASK __attribute__ ((task)) static void

TASK append (std::list<int> &l, int v) { l.push_back (v); }
TASK prepend (std::list<int> &l, int v) { l.push_front (v); }
TASK order (std::list<int> &l) { l.sort (); }

struct noisy { int id; ~noisy () { printf ("closed %d\n", id); } };
TASK drop (std::shared_ptr<noisy> &p) { p.reset (); }

static int total;
static void add (int n) { total += n; }
TASK apply (void (*f) (int), int n) { f (n); }

struct shape { virtual void grow () const {} };
struct square : shape { void grow () const override { total *= 2; } };
TASK enlarge (const shape &s) { s.grow (); }

TASK
tally (const int *p, int n, int *out)
{
  std::queue<int> q;
  std::unordered_map<int, int> m;
  for (int i = 0; i < n; i++)
    q.push (++m[p[i]]);
  *out = q.back () + (int) m.size ();
}

TASK
merge (const int *a, int *t, int lo, int mid, int hi)
{
  int i = lo, j = mid, k = lo;
  while (i < mid && j < hi)
    t[k++] = a[i] < a[j] ? a[i++] : a[j++];
  while (i < mid)
    t[k++] = a[i++];
  while (j < hi)
    t[k++] = a[j++];
}

int
main ()
{
  std::list<int> l{ 5, 2 };
  append (l, 3);
  prepend (l, 9);
  append (l, 1);
  for (int v : l)
    printf ("%d ", v);
  order (l);
  for (int v : l)
    printf ("%d ", v);

  std::shared_ptr<noisy> s (new noisy{ 1 });
  std::weak_ptr<noisy> w = s;
  drop (s);
  printf ("%d\n", w.expired ());

  apply (add, 3);
  printf ("%d\n", total);
  square one;
  enlarge (one);
  printf ("%d\n", total);

  int a[8] = { 1, 4, 4, 9, 2, 3, 4, 10 }, t[8], out;
  merge (a, t, 0, 4, 8);
  tally (t, 8, &out);
  printf ("%d %d\n", t[7], out);
}

// SPDX-License-Identifier: GPL-3.0-or-later
// Calls really are pending side by side.  With STARPU_GCC_GRAIN=late a call runs
// only once something needs it, so no leaf has run when the last is called.
// { dg-options "-std=c++17" }
// { dg-set-target-env-var STARPU_GCC_GRAIN late }
// { dg-set-target-env-var STARPU_NCPU 1 }
// { dg-no-oracle }
// { dg-output "^(0 )+\n$" }

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#define TASK __attribute__ ((task)) static

static volatile int have_run __attribute__ ((untracked));

// Guards are not moved past a call through a pointer.
static int (*volatile ask) () __attribute__ ((untracked)) = [] { return +have_run; };

struct node { node *left, *right; };

TASK int leaf (int n) { have_run = 1; return n; }
TASK std::string word () { have_run = 1; return "word"; }
TASK std::pair<int, int> both () { have_run = 1; return { 1, 2 }; }
TASK int first_of (const int *p) { have_run = 1; return p[0]; }
TASK int size_of (const node *t) { have_run = 1; return t ? 1 + size_of (t->left) + size_of (t->right) : 0; }

TASK void
clear (int *x, int lo, int hi)
{
  have_run = 1;
  if (hi - lo < 2)
    x[lo] = 0;
  else
    clear (x, lo, (lo + hi) / 2), clear (x, (lo + hi) / 2, hi);
}

// The result is whether any had run too early.
static int
make_calls (int *x, const node *tree)
{
  have_run = 0;
  std::vector<int> v (2);
  int sum = 0, local[1] = { 1 };
  int a = size_of (tree);
  int b = size_of (tree);
  int seen = ask ();
  x[0] = a + b;
  have_run = 0;

  for (int i = 0; i < 2; i++)
    {
      v[i] = leaf (i);
      sum += first_of (local);
      local[0]++;
    }
  std::string s = word ();
  auto [one, two] = both ();
  clear (x, 0, 4);
  clear (x, 4, 8);
  seen |= ask ();
  return seen + (v[1] + sum + (int) s.size () + one + two + x[7] != 11);
}

TASK int in_task (int *x, const node *tree) { return make_calls (x, tree); }

int
main ()
{
  static int x[8];
  node child = {}, root = { &child, nullptr };
  printf ("%d ", make_calls (x, &root));
  printf ("%d \n", in_task (x, &root));
}

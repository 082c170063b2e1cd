// SPDX-License-Identifier: GPL-3.0-or-later
// Members, lambdas and the standard library's classes, with no warning that a
// footprint is unbounded.
// { dg-options "-std=c++20" }
// { dg-set-target-env-var STARPU_GCC_GRAIN "late" }

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <vector>
#define TASK __attribute__ ((task))
struct Solver
{
  int nx, ny;
  std::vector<double> u, v;
  std::vector<std::vector<int>> rows;
  std::unique_ptr<float[]> w;
  std::vector<int> col;
  std::vector<size_t> ptr;
  double &
  at (int i, int j)
  {
    return u[i * (nx + 2) + j];
  }
  TASK void
  sweep (int lo, int hi)
  {
    for (int i = lo; i < hi; i++)
      for (int j = 1; j <= nx; j++)
        v[i * (nx + 2) + j]
            = at (i - 1, j) + at (i + 1, j) + at (i, j - 1) + at (i, j + 1);
  }
  TASK void
  jag (size_t lo, size_t hi)
  {
    for (size_t i = lo; i < hi; i++)
      for (int &x : rows[i])
        x++;
  }
  TASK virtual void
  virt (int k)
  {
    w[k] = 1;
  }
  TASK void
  operator() (int k)
  {
    std::fill (v.begin () + k, v.begin () + k + 4, 0.);
  }
  TASK void
  spmv (size_t lo, size_t hi, const std::vector<double> &x, double *y) const
  {
    for (size_t i = lo; i < hi; i++)
      {
        double s = 0;
        for (size_t k = ptr[i]; k < ptr[i + 1]; k++)
          s += u[k] * x[col[k]];
        y[i] = s;
      }
  }
  TASK void
  flip ()
  {
    std::swap (u, v);
  }
};
TASK void
sortit (int *first, int *last)
{
  std::sort (first, last, [] (int a, int b) { return a > b; });
}
TASK void
scratch (const double *x, double *y, int n)
{
  std::vector<double> t (n);
  for (size_t i = 0; i < t.size (); i++)
    t[i] = x[i];
  std::vector<int> q;
  for (int i = 0; i < n; i++)
    if (t[i] > 0)
      q.push_back (i);
  std::map<int, int> m;
  for (int k : q)
    m[k]++;
  std::copy (t.begin (), t.end (), y);
}
TASK void
grow (std::vector<int> &out, int n)
{
  for (int i = 0; i < n; i++)
    out.push_back (i);
}
TASK void
text (const std::string &s, long &r)
{
  r = 0;
  for (char c : s)
    r += c;
}
TASK void
app (std::string &s, int k)
{
  s += std::to_string (k);
  s += ",";
}
TASK void
prn (std::ostream &o, const double *x, int n)
{
  o << "x " << std::accumulate (x, x + n, 0.) << std::endl;
  if (!o)
    std::cerr << "bad\n";
}
TASK void
view (std::string_view s, int *c)
{
  *c = std::count (s.begin (), s.end (), 'a');
}
std::atomic<long> hits;
std::mutex mu;
TASK void
mc (int seed, int n)
{
  std::mt19937 g (seed);
  std::uniform_real_distribution<double> d;
  long h = 0;
  for (int i = 0; i < n; i++)
    h += d (g) < .5;
  hits += h;
  std::lock_guard<std::mutex> l (mu);
}
TASK void
byval (std::vector<int> v, int *r)
{
  std::sort (v.begin (), v.end ());
  *r = v.at (0);
}
TASK void
thr (std::span<int> s, int k)
{
  if (k < 0)
    throw std::runtime_error ("neg " + std::to_string (k));
  try
    {
      s[k] = 1;
      std::ostringstream o;
      o << k;
      s[k + 1] = o.str ().size ();
    }
  catch (std::exception &e)
    {
      s[0] = 2;
    }
}
TASK void
tab (int *r, int k)
{
  static const std::vector<int> t = { 1, 2, 3 };
  *r = t[k];
}
TASK void
blur (const unsigned char *in, unsigned char *out, int w, int h, int y0, int y1)
{
  for (int y = y0; y < y1; y++)
    for (int x = 0; x < w; x++)
      {
        int s = 0;
        for (int dy = -1; dy <= 1; dy++)
          for (int dx = -1; dx <= 1; dx++)
            s += in[std::clamp (y + dy, 0, h - 1) * w
                    + std::min (std::max (x + dx, 0), w - 1)];
        out[y * w + x] = s / 9;
      }
}
TASK void
shared (std::shared_ptr<std::vector<int>> p, int k)
{
  (*p)[k] = std::min_element (p->begin (), p->begin () + 2) - p->begin ();
}
int
main ()
{
  Solver s{};
  s.nx = s.ny = 8;
  s.u.assign (100, 1);
  s.v.assign (100, 0);
  s.rows = { { 1, 2 }, { 3 } };
  s.w.reset (new float[4]);
  s.col = { 0, 1 };
  s.ptr = { 0, 1, 2 };
  s.sweep (1, 5);
  s.sweep (5, 9);
  s.flip ();
  s.jag (0, 2);
  Solver *p = &s;
  p->virt (1);
  s (3);
  double y[4];
  s.spmv (0, 2, s.v, y);
  std::vector<double> a (64, 2.), c (64);
  double k = 3;
  for (int b = 0; b < 64; b += 16)
    {
      auto f = [&a, &c, b, k] (int n) TASK {
        for (int i = b; i < b + n; i++)
          c[i] = a[i] * k;
      };
      f (16);
    }
  int z[5] = { 1, 5, 2, 4, 3 }, r, cnt, r2;
  sortit (z, z + 5);
  scratch (a.data (), y, 4);
  std::vector<int> g;
  grow (g, 50);
  long l;
  std::string t = "abca";
  app (t, 12);
  text (t, l);
  prn (std::cout, c.data (), 64);
  view (t, &cnt);
  mc (1, 100);
  mc (2, 100);
  byval ({ 3, 1, 2 }, &r);
  thr (z, 2);
  tab (&r2, 1);
  unsigned char i1[16] = { 9, 90 }, o1[16];
  blur (i1, o1, 4, 4, 0, 4);
  auto sp = std::make_shared<std::vector<int>> (4, 7);
  shared (sp, 3);
  std::cout << s.u[11] << ' ' << s.rows[1][0] << ' ' << y[1] << ' ' << z[0]
            << z[3] << ' ' << g.size () << ' ' << l << t << cnt << ' ' << hits
            << ' ' << c[0] << ' ' << r << r2 << +o1[0] << (*sp)[3] << '\n';
}

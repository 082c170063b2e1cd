/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes name the spans, references and library functions that the user wrote,
   and nothing from inside the library.  */
/* { dg-options "-std=c++20 -fplugin-arg-starpu-verbose -fplugin-arg-starpu-no-warn=no-parallel-loop" } */

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#define OFFLOAD __attribute__ ((task, offload))

OFFLOAD void
greatest (std::span<const float> x, float &m)
{
  m = *std::max_element (x.begin (), x.end ()); /* { dg-message "loop is sequential: in 'std::max_element', an iteration (may depend|depends) on an earlier one" } */
}

OFFLOAD void
reverses (std::span<int> x)
{
  std::ranges::reverse (x); /* { dg-message "loop is \[a-z\]*: in 'std::ranges::reverse', " } */
  std::reverse (x.begin (), x.end ()); /* { dg-message "loop is parallel: in 'std::reverse', " } */
}

OFFLOAD void
sums (std::span<const int> x, int &sum)
{
  sum = std::accumulate (x.begin (), x.end (), 0); /* { dg-message "loop is parallel: in 'std::accumulate', it is a reduction(?! into)" } */
}

OFFLOAD void
hashes (std::span<const int> x, int &result)
{
  int hash = 0;
  std::for_each (x.begin (), x.end (), [&] (int e) { hash = hash * 31 + e; }); /* { dg-message "in 'std::for_each', the read of 'hash'" } */
  result = hash;
}

OFFLOAD void
smooths (std::span<int> v, int steps)
{
  auto a = v.first (v.size () / 2), b = v.last (v.size () / 2);
  for (int t = 0; t < steps; t++)
    {
      for (size_t i = 1; i < a.size (); i++) /* { dg-message {sequential: the read of 'a\[i - 1\]' on line 47 may depend on the write of 'b\[i\]'} } */
        b[i] = a[i - 1];
      std::swap (a, b);
    }
}

OFFLOAD void
scans (std::array<int, 100> &x)
{
  for (int i = 1; i < 100; i++) /* { dg-message {sequential: the read of 'x\[i - 1\]'} } */
    x[i] += x[i - 1];
}

OFFLOAD void
counts (std::span<const int> x, int &total)
{
  for (int e : x) /* { dg-message "loop is parallel: it is a reduction into 'total'" } */
    total += e;
}

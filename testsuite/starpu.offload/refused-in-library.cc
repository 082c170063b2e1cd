/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A refusal inside the library names the function that the user called.  */
/* { dg-options "-std=c++20" } */

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#define OFFLOAD __attribute__ ((task, offload))

OFFLOAD void
sorts (std::span<int> x)
{
  std::sort (x.begin (), x.end ()); /* { dg-error "it calls 'std::sort', which \[^'\]*$" } */
}

OFFLOAD void
sorts_range (std::span<int> x)
{
  std::ranges::sort (x); /* { dg-error "it calls 'std::ranges::sort', which \[^'\]*$" } */
}

OFFLOAD void
checks (std::vector<int> &x)
{
  x.at (x[0]) = 1; /* { dg-error "it calls 'std::vector::at', which may throw an exception" } */
}

OFFLOAD void
scans (std::span<int> x)
{
  std::partial_sum (x.begin (), x.end (), x.begin ()); /* { dg-warning "no parallel loop.*in 'std::partial_sum', an iteration (may depend|depends) on an earlier one" } */
}

int total __attribute__ ((untracked));

/* What the library calls back is the user's again.  */
OFFLOAD void
calls_back (std::span<int> x)
{
  std::for_each (x.begin (), x.end (), [] (int &each) {
    each = total; /* { dg-error "': it uses the global 'total'" } */
  });
}

OFFLOAD void
takes_bits (std::span<const float> x, std::span<int> y)
{
  y[0] = std::bit_cast<int> (x[0]); /* { dg-error "it calls 'std::bit_cast', which reads or writes memory as another type" } */
}

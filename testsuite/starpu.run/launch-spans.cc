/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Launches in templates, with spans, vectors and references as arguments.  */
/* { dg-options "-std=c++20 -Wall -Wextra" } */
/* { dg-once } */
/* { dg-targets cpu opencl cuda } */

#include "aux/check.h"
#include "aux/launch-shared.h"

#include <span>
#include <vector>

template <typename Elements>
[[starpu::task]] void
scale (int n, Elements x, const line &f)
{
  for (int i = 0; i < n; i++)
    x[i] = APPLY (f, x[i]);
}

template <typename Elements>
[[starpu::task_implementation ("opencl", scale<Elements>)]] void
scale_opencl (int n, Elements x, const line &f)
{
#pragma starpu launch "aux/launch.cl", "scale", global(x.size ())
}

template <typename Elements>
[[starpu::task_implementation ("cuda", scale<Elements>)]] void
scale_cuda (int n, Elements x, const line &f)
{
  for (int twice = 0; twice < 2; twice++)
    {
#pragma starpu launch "aux/launch.cu", "scale", global(twice * x.size ()), local(GROUP)
    }
}

int
main ()
{
  std::vector<int> x (100, 1);
  scale (100, std::span (x), line{ 2, 1 });
  scale<std::vector<int> &> (100, x, line{ 3, -2 });
#pragma starpu wait
  CHECK (all_equal (x.data (), 100, 7));
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The checks that _GLIBCXX_DEBUG adds to the library are not uses of a
   reduction's buffer, and do not hide a real one.  */
/* { dg-options "-std=c++20 -D_GLIBCXX_DEBUG" } */

#include <algorithm>

[[starpu::task]] void
least (const float (&x)[100], [[starpu::reduction ("min")]] float &m)
{
  for (int i = 1; i < 100; i++)
    m = std::min ({ m, x[i], x[i - 1] });
}

[[starpu::task]] void
greatest (const int (&x)[100], [[starpu::reduction ("max")]] int &m)
{
  for (int i = 1; i < 100; i++)
    m = std::max ({ m, x[i], x[i - 1] });
}

[[starpu::task]] void
running_least (int (&x)[100], [[starpu::reduction ("min")]] int &m)
{
  for (int i = 1; i < 100; i++)
    {
      x[i - 1] = m; /* { dg-warning "stored elsewhere" } */
      m = std::min ({ m, x[i] });
    }
}

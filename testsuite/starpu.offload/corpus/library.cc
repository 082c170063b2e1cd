/* SPDX-License-Identifier: GPL-3.0-or-later */
/* C++: templates, spans, member functions and the standard library.  */

#include "../aux/compare.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

template <typename T>
OFFLOAD void
scale (T factor, std::span<T> x)
{
  for (T &each : x) // parallel
    each *= factor;
}

OFFLOAD void
limit (std::span<const float> x, std::span<float> y, float bound)
{
  for (std::size_t i = 0; i < x.size (); ++i) // parallel
    y[i] = std::max (std::min (x[i], bound), -bound)
           + std::clamp (y[i], 0.f, 0.5f) + std::sqrt (std::abs (x[i]));
}

namespace geometry
{

struct point
{
  double x, y;

  point operator+ (const point &other) const { return { x + other.x, y + other.y }; }
  point &operator*= (double factor) { x *= factor, y *= factor; return *this; }
  double length () const { return std::sqrt (x * x + y * y); }
};

OFFLOAD void
project (std::span<point> points, const point &shift)
{
  for (auto &each : points) // parallel
    {
      each = each + shift;
      each *= 1 / each.length ();
    }
}

OFFLOAD void
confine (std::span<point> points)
{
  for (auto &each : points) // parallel
    {
      double &x = each.x;
      x = std::clamp (each.x, 0.2, 0.7);
      if (each.y < x)
        std::swap (x, each.y);
    }
}

}

OFFLOAD void
largest_and_sum (std::span<const int> x, int &largest, long &sum)
{
  for (int each : x) // reduction
    {
      largest = std::max (largest, each);
      sum += each;
    }
}

template <int Degree>
constexpr double
horner (const std::array<double, Degree + 1> &coefficients, double x)
{
  double value = 0;
  for (double each : coefficients)
    value = value * x + each;
  return value;
}

OFFLOAD void
polynomial (std::vector<double> &x)
{
  constexpr std::array<double, 4> coefficients{ 0.1, -2, 3, 0.7 };
  for (auto at = x.begin (); at != x.end (); ++at) // parallel
    *at = horner<3> (coefficients, *at);
}

OFFLOAD void
order_pairs (std::span<int> low, std::span<int> high)
{
  for (std::size_t i = 0; i != low.size (); i++) // parallel
    if (high[i] < low[i])
      std::swap (low[i], high[i]);
}

static void
polynomial_through_vector (std::span<double> x)
{
  std::vector<double> copy (x.begin (), x.end ());
  polynomial (copy);
#pragma starpu wait
  std::copy (copy.begin (), copy.end (), x.begin ());
}

static void
make_calls (int length, int, int, int)
{
  auto span = [=] (auto *data) { return std::span (data, length); };
  EXACT (scale (0.3f, span (F[0])));
  EXACT (scale (3, span (K[0])));
  EXACT (limit (span (F[0]), span (F[1]), 0.6f));
  ANYWHERE (limit (span (F[0]), span (F[0] + 1), 0.6f));
  EXACT (geometry::project (span ((geometry::point *)D[0]), { 3, 0.1 }));
  EXACT (geometry::confine (span ((geometry::point *)D[0])));
  *(long *)B[0] = 5;
  EXACT (largest_and_sum (span (K[0]), K[1][0], *(long *)B[0]));
  EXACT (polynomial_through_vector (span (D[0])));
  EXACT (order_pairs (span (K[0]), span (K[1])));
  ANYWHERE (order_pairs (span (K[0]), span (K[0] + 1)));
}

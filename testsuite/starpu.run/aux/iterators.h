/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program whose tasks use the library's containers and their iterators.  */

#include <algorithm>
#include <array>
#include <compare>
#include <cstdio>
#include <numeric>
#include <span>
#include <vector>

#define OFFLOAD [[starpu::task, starpu::offload]] static

OFFLOAD void
subscripts (const std::vector<int> &x, std::vector<int> &y,
            const std::array<int, 4> &z, std::span<const int> w)
{
  for (std::size_t i = 0; i < y.size (); i++)
    y[i] += x[i] + x.front () + x.back () + z[i % 4] + w[i];
}

OFFLOAD void
iterates (const std::vector<int> &x, std::vector<int> &y)
{
  for (int &each : y)
    each *= 3;
  for (auto at = y.begin (); at < y.end (); at++)
    *at += *(x.begin () + (at - y.begin ()));
  for (auto at = y.rbegin (); at != y.rend (); ++at)
    *at -= 1;
}

OFFLOAD void
algorithms (std::vector<int> &x, std::vector<int> &y, std::span<int> z)
{
  std::reverse (x.begin () + 1, x.end ());
  std::reverse (z.begin (), z.end ());
  std::transform (x.cbegin (), x.cend (), y.begin (), y.begin (),
                  [] (int a, int b) { return a + 2 * b; });
  std::fill (x.begin (), x.begin () + 3, 7);
  std::copy (x.begin (), x.begin () + 5, y.begin ());
  z[0] = std::accumulate (y.begin (), y.end (), 0);
}

struct version
{
  int major, minor;

  version (int number) : major (number / 3), minor (0)
  {
    if (number < 3)
      return;
    minor = number % 3;
  }

  auto operator<=> (const version &) const = default;
};

OFFLOAD void
orders (std::span<const float> x, std::span<int> y)
{
  for (std::size_t i = 0; i < y.size (); i++)
    {
      std::partial_ordering order = x[i] <=> 2.f;
      y[i] = (order < 0) + 2 * (order == 0) + 4 * (order > 0) + 8 * (order >= 0)
             + 16 * (version (i) < version (7)) + 32 * ((&x[i] <=> &x[4]) > 0);
    }
}

struct point
{
  int x, y;
};

/* Its `swap' leaves the places where they are.  */
struct seat
{
  int place, guest;
  friend void swap (seat &a, seat &b) { std::swap (a.guest, b.guest); }
};

OFFLOAD void
reverses (std::span<point> points, std::span<seat> seats)
{
  std::reverse (points.begin (), points.end ());
  std::reverse (seats.begin (), seats.end ());
}

int
main ()
{
  constexpr int count = 12;
  std::vector<int> x (count), y (count, 2), z (count), ranks (count);
  std::vector<float> reals (count);
  std::array<int, 4> four = { 1, 2, 3, 4 };
  std::iota (x.begin (), x.end (), 5);
  std::iota (z.begin (), z.end (), -3);
  std::iota (reals.begin (), reals.end (), -1.f);
  reals[5] = __builtin_nanf ("");

  /* The caller's iterators come and go while tasks are pending.  */
  auto kept = y.begin ();
  for (int round = 0; round < 3; round++)
    {
      auto passing = y.cend ();
      subscripts (x, y, four, z);
      iterates (x, y);
      algorithms (x, y, z);
      std::printf ("%d\n", static_cast<int> (passing - kept));
    }
  orders (reals, ranks);
  point points[] = { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 8 } };
  seat seats[] = { { 1, 10 }, { 2, 20 }, { 3, 30 }, { 4, 40 } };
  reverses (points, seats);
#pragma starpu wait y
  std::printf ("%d\n", *kept);
#pragma starpu wait
  for (int i = 0; i < count; i++)
    std::printf ("%d %d %d %d\n", x[i], y[i], z[i], ranks[i]);
  for (int i = 0; i < 4; i++)
    std::printf ("%d %d %d %d\n", points[i].x, points[i].y, seats[i].place,
                 seats[i].guest);
}

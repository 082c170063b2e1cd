/* Slow tasks on each kind of C++ buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "slow-task.h"

#include <array>
#include <span>
#include <vector>

#define TASK __attribute__ ((task))
#define SHOW(value) printf ("line %d: %g\n", __LINE__, double (value))

using ints = std::vector<int>;
struct point
{
  double x, y;
};

template <typename Range>
TASK void
bump (Range &range)
{
  linger ();
  for (auto &each : range)
    each++;
}

TASK void
bump_span (std::span<int> s)
{
  linger ();
  for (int &each : s)
    each++;
}
TASK void
bump_three (const std::span<int, 3> &s)
{
  linger ();
  s[2]++;
}
TASK void
add (std::span<const int> s, long &sum)
{
  linger ();
  for (int each : s)
    sum += each;
}
TASK void
add (const ints &v, long &sum, int factor = 2)
{
  linger ();
  for (int each : v)
    sum += factor * each;
}
TASK void
add (const std::array<int, 2> &a, double &sum)
{
  linger ();
  sum += a[0] + a[1];
}
TASK void
add (const point &p, double &sum)
{
  linger ();
  sum += p.x + p.y;
}
TASK void
generic (auto &place, auto value)
{
  linger ();
  place = value;
}

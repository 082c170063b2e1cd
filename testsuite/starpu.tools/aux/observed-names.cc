/* Tasks with awkward names, for observing.exp.
   SPDX-License-Identifier: GPL-3.0-or-later */

namespace géométrie
{
template <typename T, char first, char second>
__attribute__ ((task)) void
aire (T &x)
{
  x += first + second;
}
}

__attribute__ ((task)) static void
twice (int &x)
{
  x *= 2;
}

__attribute__ ((task)) static void
twice (double &x)
{
  x *= 2;
}

int
main ()
{
  int x = 0;
  double y = 0;
  géométrie::aire<int, '"', '\\'> (x);
  géométrie::aire<double, '&', ';'> (y);
  twice (x);
  twice (y);
#pragma starpu wait
}

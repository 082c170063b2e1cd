/* SPDX-License-Identifier: GPL-3.0-or-later */

import work;

[[starpu::task, starpu::offload]] static void
triangles (int (&x)[4])
{
  for (int &each : x)
    each = triangle (each);
}

int
main ()
{
  int x[4];
  fill (x, 1);
  stamp (ticket (2), x[1]);
  twice (x);
  long other[4] = {};
  twice (other);
  triangles (x);
  spread (x, 4);
  adjust (x);
  finish (x);
}

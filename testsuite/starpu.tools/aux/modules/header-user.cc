/* SPDX-License-Identifier: GPL-3.0-or-later */

import "shared.h";

int
main ()
{
  int x[4] = { 1, 2, 3, 4 };
  add (x, 10);
  negate (x);
  show (x);
}

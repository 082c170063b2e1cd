/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The module's implementation unit.  */

module work;

void
fill (int (&x)[4], int value)
{
  for (int &each : x)
    each = value;
}

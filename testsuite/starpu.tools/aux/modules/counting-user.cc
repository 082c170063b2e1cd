/* SPDX-License-Identifier: GPL-3.0-or-later */

import counting;

int
main ()
{
  __builtin_printf ("%ld\n", sum_of_remainders (30000000));
}

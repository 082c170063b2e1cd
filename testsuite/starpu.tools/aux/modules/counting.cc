/* SPDX-License-Identifier: GPL-3.0-or-later */

export module counting;

export inline long
sum_of_remainders (int n)
{
  long total = 0;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    total += i % 5;
  return total;
}

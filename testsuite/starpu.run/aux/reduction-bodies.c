/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The second file of reduction-files.c.  */

#include "reduction-bodies.h"

void
spend (float x, int left[1])
{
  *left += x;
}

void
lower (float x, float least[1])
{
  if (x <= *least)
    *least = x;
}

__attribute__ ((task_implementation ("cpu", count))) void
count_to_limit (const int *real, int total[1], int copies[1])
{
  *copies += total != real;
  if (*total < 100)
    *total += 1;
}

void
add_to (double *sum, double x)
{
  *sum += x;
}

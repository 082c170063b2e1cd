/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Statement expressions in offloaded tasks.  GCC has already turned the loops
   of some into jumps when the plugin reads them: in C, those in an initializer
   or on the right of a compound assignment.  */
/* { dg-once } */
/* { dg-options "-g" } */
/* { dg-targets opencl } */

#include <stdio.h>

#define OFFLOAD __attribute__ ((task, offload)) static
#define MAX(a, b) \
  ({ __typeof__ (a) a_ = (a); __typeof__ (b) b_ = (b); a_ > b_ ? a_ : b_; })
#define SUM(j, count, term) \
  ({ int sum_ = 0; for (int j = 0; j < (count); j++) sum_ += (term); sum_; })

enum { COUNT = 41, ROWS = 8 };

struct pair
{
  int first, second;
};

static int
first_divisor (int number)
{
  int none = ({
    for (int d = 2; d < number; d++)
      if (number % d == 0)
        return d;
    -1;
  });
  return none;
}

OFFLOAD void
values (int n, int (*x)[ROWS])
{
  for (int i = 0; i < n; i++)
    {
      int in_initializer = SUM (j, i % 5, j * i);
      int nested = SUM (j, 3, SUM (k, j + 2, MAX (k, i - 20)));
      struct pair both = { SUM (j, 4, j + i), MAX (i, 7) };
      x[i][0] = in_initializer + nested + both.first * both.second;
      x[i][1] += SUM (j, 3, j * i);
      x[i][2] = SUM (j, 3, j * i) > 30 ? SUM (j, 2, i) : MAX (i, MAX (3, 9 - i));
      if (SUM (j, i, j) % 3 && MAX (i, 5) != 6)
        x[i][3] = ({ struct pair made = { i, -i }; made; }).second;
      x[i][4] -= first_divisor (i);
      x[i][({ int at = 0; while (at < 5) at++; at; })] += i;
    }
}

OFFLOAD void
controls (int n, int (*x)[ROWS])
{
  for (int i = 0; i < n; i++)
    {
      x[i][0] += ({
        int t = 0;
        for (int j = 0;; j++)
          {
            if (j > i)
              break;
            if (j % 3 == 1)
              continue;
            t += j;
          }
        t;
      });
      x[i][1] += ({
        int t = i, steps = 0;
        do
          t /= 2, steps++;
        while (t);
        while (++t < i)
          if (t & 1)
            continue;
          else
            steps++;
        do
          {
            if (i & 1)
              break;
            steps *= 2;
          }
        while (0);
        while (0)
          steps = 0;
        steps;
      });
      int chosen = ({
        int t = 1;
        switch (i % 6)
          {
          case 0:
            t = 5;
            break;
          case 1:
            for (int j = 0; j < 9; j++)
              for (int k = 0; k < j; k++)
                if (++t > i)
                  break;
            /* Falls through.  */
          case 2 ... 3:
            t *= 3;
            break;
          default:
            t = -i;
          }
        t;
      });
      x[i][2] += chosen;

      /* These leave the loop around the statement expression.  */
      for (int j = 0; j < 9; j++)
        {
          int step = ({ if (j == i % 4) continue; j; });
          x[i][3] += ({ if (j > i % 7) break; step; });
        }
      for (int j = 0; j < 4; j++)
        {
          for (int k = 0; k < 5; ({ if (j + k == i % 9) break; k++; }))
            x[i][4]++;
          x[i][5]++;
        }
    }
}

/* Without the pragma this has no parallel loop, which is a warning.  */
OFFLOAD void
promised (int n, const int *order, int *x, int *count)
{
  *count += ({
#pragma starpu parallel
    for (int i = 0; i < n; i++)
      x[order[i]] = i;
    n;
  });
}

int
main (void)
{
  static int x[COUNT][ROWS], y[COUNT][ROWS], order[COUNT], z[COUNT], count[1];
  for (int i = 0; i < COUNT; i++)
    order[i] = i * 7 % COUNT;
#pragma starpu register x
#pragma starpu register y
#pragma starpu register z
#pragma starpu register order
#pragma starpu register count
  values (COUNT, x);
  controls (COUNT, y);
  promised (COUNT, order, z, count);
#pragma starpu unregister x
#pragma starpu unregister y
#pragma starpu unregister z
#pragma starpu unregister order
#pragma starpu unregister count
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < ROWS; j++)
      printf ("%d %d %d %d\n", x[i][j], y[i][j], z[i], *count);
}

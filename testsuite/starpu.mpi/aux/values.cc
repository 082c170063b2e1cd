/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What cannot be sent is taken from the rank that runs the call.  */

#include <cstdio>
#include <starpu-gcc.h>
#include <string>
#include <vector>

static double
twice (double x)
{
  return 2 * x;
}

__attribute__ ((task)) static void
apply (double (*function) (double), std::string text,
       __attribute__ ((untracked)) const double *table,
       const double &offset, std::vector<double> &values)
{
  for (double &each : values)
    each = function (each) + text.size () + table[1] + offset;
}

__attribute__ ((task, offload)) static void
add_squares (const std::vector<double> &values,
             __attribute__ ((reduction ("+"))) double &sum)
{
  for (size_t i = 0; i < values.size (); i++)
    sum += values[i] * values[i];
}

int
main ()
{
#pragma starpu initialize distributed
  static const double table[] = { 0, 3 };
  std::vector<std::vector<double>> blocks (5, std::vector<double> (100, 1));
  double sum = 0;
  double offset = 0;
  for (int round = 0; round < 3; round++)
    {
      for (std::vector<double> &block : blocks)
        apply (twice, std::string (30 + round, 'x'), table, offset, block);
      for (const std::vector<double> &block : blocks)
        add_squares (block, sum);
      std::vector<double> local (1, round);
      add_squares (local, offset);
      if (round == 1)
        {
#pragma starpu wait
          blocks[3][0] = -1;
        }
    }
#pragma starpu wait
  printf ("%.0f %.0f %.0f\n", sum, blocks[3][0], blocks[4][99]);
}

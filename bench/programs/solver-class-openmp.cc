/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The solver class with OpenMP's tasks.  A byte stands for each band of each
   field, with a spare one at either end.  */

#include "../../examples/solver-class/main.h"

void
cavity::advance (int steps, int rows)
{
  int bands = (m_size + rows - 1) / rows;
  std::vector<char> tokens (2 * static_cast<size_t> (bands) + 2);
  [[maybe_unused]] char *magnetic = &tokens[1];
  [[maybe_unused]] char *electric = &tokens[bands + 1];
#pragma omp parallel
#pragma omp single
  for (int step = 0; step < steps; step++)
    {
      for (int b = 0; b < bands; b++)
#pragma omp task depend(in                                                     \
                        : electric[b], electric[b + 1]) depend(inout           \
                                                               : magnetic[b])
        update_magnetic (b * rows, std::min ((b + 1) * rows, m_size));
      for (int b = 0; b < bands; b++)
#pragma omp task depend(in                                                     \
                        : magnetic[b - 1], magnetic[b]) depend(inout           \
                                                               : electric[b])
        update_electric (b * rows, std::min ((b + 1) * rows, m_size));
        /* Without this, libgomp slows down as the pending tasks pile up.  */
#pragma omp taskwait
    }
}

int
main (int argc, char **argv)
{
  return simulate (argc, argv);
}

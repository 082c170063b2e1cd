/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A solver class whose members are tasks.  The only additions to the
   sequential program are the two attributes in cavity.h.

   Usage: solver-class [SIZE [STEPS [ROWS]]]  */

#include "main.h"

void
cavity::advance (int steps, int rows)
{
  for (int step = 0; step < steps; step++)
    {
      for (int first = 0; first < m_size; first += rows)
        update_magnetic (first, std::min (first + rows, m_size));
      for (int first = 0; first < m_size; first += rows)
        update_electric (first, std::min (first + rows, m_size));
    }
}

int
main (int argc, char **argv)
{
  return simulate (argc, argv);
}

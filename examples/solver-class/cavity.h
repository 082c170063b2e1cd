/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Maxwell's equations in a square metal box, by finite differences on a
   staggered grid.  Two member functions are tasks.  The rows that each call
   uses are inferred, so a band may start its next step before distant ones
   have finished this one.  */

#ifndef EXAMPLES_SOLVER_CLASS_CAVITY_H
#define EXAMPLES_SOLVER_CLASS_CAVITY_H

#include <algorithm>
#include <cmath>
#include <vector>

class cavity
{
public:
  /* A box of SIZE cells a side, which rings at its lowest frequency.  */
  explicit cavity (int size)
      : m_size (size), m_electric (cells ()), m_across (cells ()),
        m_along (cells ())
  {
    for (int i = 1; i < size; i++)
      for (int j = 1; j < size; j++)
        m_electric[at (i, j)] = mode (i, j);
  }

  /* Take so many STEPS, in bands of so many ROWS.  */
  void advance (int steps, int rows);

  /* The greatest distance from the exact solution of the difference
     equations, after so many STEPS.  */
  double
  error (int steps) const
  {
    double half
        = std::asin (std::sqrt (2) * courant * std::sin (M_PI / 2 / m_size));
    double amplitude = std::cos ((2 * steps + 1) * half) / std::cos (half);
    double most = 0;
    for (int i = 1; i < m_size; i++)
      for (int j = 1; j < m_size; j++)
        most = std::max (
            most, std::abs (m_electric[at (i, j)] - amplitude * mode (i, j)));
    return most;
  }

private:
  static constexpr double courant = 0.5;

  size_t
  cells () const
  {
    return at (m_size + 1, 0);
  }

  size_t
  at (int row, int column) const
  {
    return static_cast<size_t> (row) * (m_size + 1) + column;
  }

  double
  mode (int row, int column) const
  {
    return std::sin (M_PI * row / m_size) * std::sin (M_PI * column / m_size);
  }

  __attribute__ ((task)) void
  update_magnetic (int first, int end)
  {
    for (int i = first; i < end; i++)
      for (int j = 0; j < m_size; j++)
        {
          double here = m_electric[at (i, j)];
          m_across[at (i, j)] -= courant * (m_electric[at (i, j + 1)] - here);
          m_along[at (i, j)] += courant * (m_electric[at (i + 1, j)] - here);
        }
  }

  __attribute__ ((task)) void
  update_electric (int first, int end)
  {
    for (int i = std::max (first, 1); i < end; i++)
      for (int j = 1; j < m_size; j++)
        m_electric[at (i, j)]
            += courant
               * (m_along[at (i, j)] - m_along[at (i - 1, j)]
                  - m_across[at (i, j)] + m_across[at (i, j - 1)]);
  }

  int m_size;
  std::vector<double> m_electric;
  /* The two components of the magnetic field.  */
  std::vector<double> m_across;
  std::vector<double> m_along;
};

#endif

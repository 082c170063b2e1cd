/* The arithmetic of reductions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OPERATORS_H
#define STARPU_GCC_RUNTIME_OPERATORS_H

#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* How a private copy starts, and how it is merged.  REPLACEMENTS is a set of
   starpu_gcc_replacement.  */
class reduction_operator
{
public:
  using fill_function
      = void (*) (void *elements, size_t count, int replacements);
  using combine_function
      = void (*) (void *into, const void *from, size_t count, int replacements);

  reduction_operator (fill_function fill, combine_function combine,
                      int replacements)
      : m_fill (fill), m_combine (combine), m_replacements (replacements)
  {
  }

  void
  fill_identity (void *elements, size_t count) const
  {
    m_fill (elements, count, m_replacements);
  }

  /* Merge COUNT elements of a private copy at FROM into the totals at INTO. */
  void
  combine (void *into, const void *from, size_t count) const
  {
    m_combine (into, from, count, m_replacements);
  }

  bool
  operator== (const reduction_operator &other) const
  {
    return m_combine == other.m_combine
           && m_replacements == other.m_replacements;
  }

private:
  fill_function m_fill;
  combine_function m_combine;
  int m_replacements;
};

/* The operator of the reduction PARAMETER, which the plugin has checked.  */
reduction_operator find_operator (const starpu_gcc_parameter &parameter);

}

#endif

/* A few ranges that include all of many, to rule most overlaps out quickly.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_NESTING_RANGE_SUMMARY_H
#define STARPU_GCC_RUNTIME_NESTING_RANGE_SUMMARY_H

#include "base/byte-range.h"

namespace starpu_gcc
{

class range_summary
{
public:
  void
  clear ()
  {
    m_count = 0;
  }

  bool
  may_overlap (byte_range range) const
  {
    return std::any_of (m_ranges, m_ranges + m_count, [=] (byte_range each) {
      return each.overlaps (range);
    });
  }

  /* Once there is no room for another, the nearest one takes RANGE in.  */
  void
  add (byte_range range)
  {
    auto gap = [=] (byte_range each) {
      return std::max (each.begin, range.begin)
             - std::min (
                 { each.end, range.end, std::max (each.begin, range.begin) });
    };
    byte_range *nearest = std::min_element (
        m_ranges, m_ranges + m_count,
        [&] (byte_range a, byte_range b) { return gap (a) < gap (b); });
    if (m_count < std::size (m_ranges) && (m_count == 0 || gap (*nearest) > 0))
      m_ranges[m_count++] = range;
    else
      *nearest = { std::min (nearest->begin, range.begin),
                   std::max (nearest->end, range.end) };
  }

private:
  byte_range m_ranges[8] = {};
  size_t m_count = 0;
};

}

#endif

/* Which iterations of a loop have used each byte.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "checking/conflicts.h"

namespace starpu_gcc
{

conflict_map::page &
conflict_map::page_at (uintptr_t address)
{
  uintptr_t number = address / page_size;
  auto &[known, found] = m_recent[number % std::size (m_recent)];
  if (known != number || !found)
    {
      known = number;
      found = &m_pages[number];
      found->entries.resize (page_size >> found->shift);
    }
  return *found;
}

std::optional<conflict_map::conflict>
conflict_map::add (byte_range range, bool writes, int64_t iteration)
{
  auto own = static_cast<uint32_t> (iteration % UINT32_MAX + 1);
  while (!range.empty ())
    {
      page &part = page_at (range.begin);
      size_t first = range.begin % page_size;
      size_t limit = std::min (first + range.size (), page_size);
      if (part.shift != 0 && (first | limit) % 4 != 0)
        {
          part.shift = 0;
          part.entries.resize (page_size);
          for (size_t i = page_size; i-- > 0;)
            part.entries[i] = part.entries[i / 4];
        }
      for (size_t i = first >> part.shift; i < limit >> part.shift; i++)
        {
          users &each = part.entries[i];
          if (each.writer != 0 && each.writer != own)
            return conflict{ each.writer - 1, true };
          if (writes && each.reader != 0 && each.reader != own)
            return conflict{ each.reader - 1, false };
          if (writes)
            each.writer = own;
          else if (each.reader == 0)
            each.reader = own;
        }
      range.begin += limit - first;
    }
  return {};
}

void
conflict_map::forget (byte_range range)
{
  while (!range.empty ())
    {
      size_t first = range.begin % page_size;
      size_t limit = std::min (first + range.size (), page_size);
      if (auto found = m_pages.find (range.begin / page_size);
          found != m_pages.end ())
        {
          page &part = found->second;
          std::fill (part.entries.begin () + (first >> part.shift),
                     part.entries.begin () + ((limit - 1) >> part.shift) + 1,
                     users{});
        }
      range.begin += limit - first;
    }
}

}

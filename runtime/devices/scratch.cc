/* Memory on a device that one call after another uses.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/scratch.h"

#include <algorithm>

namespace starpu_gcc
{

uintptr_t
scratch_pool::take (size_t slot, size_t size, size_t limit)
{
  m_blocks.resize (std::max (m_blocks.size (), slot + 1));
  block &kept = m_blocks[slot];
  if (kept.size >= size)
    return kept.address;
  size_t room = limit - (m_total - kept.size);
  if (size > room)
    return 0;

  if (kept.address)
    {
      m_owner.synchronize ();
      m_owner.deallocate (kept.address);
    }
  m_total -= kept.size;
  /* Grow by at least half, so that a size that creeps up in a loop does not
     drain the queue each time.  */
  size = std::clamp (kept.size + kept.size / 2, size, room);
  kept.address = m_owner.allocate (size);
  kept.size = kept.address ? size : 0;
  m_total += kept.size;
  return kept.address;
}

size_t
scratch_pool::size_at (uintptr_t address) const
{
  for (const block &each : m_blocks)
    if (each.address == address)
      return each.size;
  return 0;
}

void
scratch_pool::clear ()
{
  for (const block &each : m_blocks)
    if (each.address)
      m_owner.deallocate (each.address);
  m_blocks.clear ();
  m_total = 0;
}

}

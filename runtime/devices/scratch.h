/* Memory on a device that one call after another uses.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DEVICES_SCRATCH_H
#define STARPU_GCC_RUNTIME_DEVICES_SCRATCH_H

#include "devices/device.h"

#include <vector>

namespace starpu_gcc
{

/* Numbered blocks, outside StarPU's share of the device.  Allocating and
   freeing would drain a GPU's queue, so they are kept.  That queue is in order,
   so a call may take a block that the calls before it are still using.  */
class scratch_pool
{
public:
  explicit scratch_pool (device &owner) : m_owner (owner) {}

  /* Block number SLOT, with SIZE bytes or more; or 0 if the device has no room,
     or all blocks together would be over LIMIT.  */
  uintptr_t take (size_t slot, size_t size, size_t limit = SIZE_MAX);

  /* The size of the block at ADDRESS, or 0 if there is none.  */
  size_t size_at (uintptr_t address) const;

  /* Free all blocks.  Nothing is using them.  */
  void clear ();

private:
  struct block
  {
    uintptr_t address = 0;
    size_t size = 0;
  };

  device &m_owner;
  std::vector<block> m_blocks;
  size_t m_total = 0;
};

}

#endif

/* Memory that is handed out in order, and taken back all at once.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ARENA_H
#define STARPU_GCC_RUNTIME_ARENA_H

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

namespace starpu_gcc
{

/* It keeps its blocks, as faulting pages in again would cost more than the
   calls that use them.  */
class arena
{
public:
  void *
  allocate (size_t size, size_t alignment)
  {
    m_used += size;
    while (!std::align (alignment, size, m_next, m_left))
      next_block (size + alignment);
    m_left -= size;
    void *result = m_next;
    m_next = static_cast<char *> (m_next) + size;
    return result;
  }

  void *
  copy (const void *original, size_t size, size_t alignment)
  {
    return memcpy (allocate (size, alignment), original, size);
  }

  size_t
  used () const
  {
    return m_used;
  }

  void
  clear ()
  {
    m_blocks_used = m_left = m_used = 0;
  }

private:
  void
  next_block (size_t least)
  {
    if (m_blocks_used == m_blocks.size ())
      m_blocks.emplace_back ();
    std::vector<char> &block = m_blocks[m_blocks_used++];
    block.resize (std::max ({ block.size (), least, size_t{ 16384 } }));
    m_next = block.data ();
    m_left = block.size ();
  }

  std::vector<std::vector<char>> m_blocks;
  size_t m_blocks_used = 0;
  void *m_next = nullptr;
  size_t m_left = 0;
  size_t m_used = 0;
};

}

#endif

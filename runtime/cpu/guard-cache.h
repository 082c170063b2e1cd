/* What one thread's guards have already found to need no wait.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CPU_GUARD_CACHE_H
#define STARPU_GCC_RUNTIME_CPU_GUARD_CACHE_H

#include "base/byte-range.h"

#include <array>
#include <utility>

namespace starpu_gcc
{

/* How far a wait for all calls goes: it may only finish the calls, or also
   bring values back to unregistered memory, or to all memory.  */
enum class drain_depth
{
  none,
  calls,
  unregistered_memory,
  all_memory
};

class guard_cache
{
public:
  /* The thread has made a call, or another thread may have changed something.
   */
  void
  forget_memory ()
  {
    m_generation += 2;
  }

  /* The aligned block that holds RANGE, or an empty range if none does.  */
  static byte_range
  block_around (byte_range range)
  {
    uintptr_t begin = range.begin / block_size * block_size;
    return { begin,
             range.end - begin <= block_size ? begin + block_size : begin };
  }

  /* Now and then a guard takes the long way, so that the runtime notices when
     nothing is pending any more.  */
  bool
  is_time_to_look ()
  {
    return ++m_hits % 4096 == 0;
  }

  bool
  is_clear (byte_range range, bool writes) const
  {
    const block &kept = m_blocks[slot (range.begin / block_size)];
    return range.begin >= kept.begin && range.end - kept.begin <= block_size
           && kept.stamp >= m_generation + writes;
  }

  void
  note_clear (byte_range whole, bool writes)
  {
    m_blocks[slot (whole.begin / block_size)]
        = { whole.begin, m_generation + writes };
  }

  bool
  is_guarded (uintptr_t code) const
  {
    return m_code[slot (code / 4)] == code && is_code_checked;
  }

  /* Clear the cache of guarded code if the VERSION of the loaded objects has
     changed.  */
  void
  check_code (uint64_t version)
  {
    if (std::exchange (m_code_version, version) != version)
      m_code = {};
    is_code_checked = true;
  }

  void
  note_guarded (uintptr_t code)
  {
    m_code[slot (code / 4)] = code;
  }

  /* True if no unguarded code has run since check_code.  Such code might close
     a library, which would make the cache stale.  */
  bool is_code_checked = false;
  /* How far the thread has waited since its last call.  */
  drain_depth drained = drain_depth::none;
  /* The return address of a function that may be a signal handler, or 0.  */
  uintptr_t suspected_handler = 0;

private:
  static constexpr size_t block_size = 512;
  static constexpr size_t slots = 256;

  struct block
  {
    uintptr_t begin;
    /* The generation in which the block was found safe to read, plus one if it
       is safe to write too.  */
    uint64_t stamp;
  };

  static size_t
  slot (uintptr_t key)
  {
    return (key ^ key / slots ^ key / (slots * slots)) % slots;
  }

  uint64_t m_generation = 2;
  unsigned m_hits = 0;
  std::array<block, slots> m_blocks{};
  uint64_t m_code_version = 0;
  std::array<uintptr_t, slots> m_code{};
};

}

#endif

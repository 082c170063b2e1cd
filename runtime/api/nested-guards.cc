/* Automatic waits in a task that has made calls.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "api/guard.h"

namespace starpu_gcc
{

namespace
{

class nested_guard final : public guard
{
public:
  nested_guard (family &parent, site where, int action)
      : guard (parent.thread ().guards, where, action), m_parent (parent)
  {
  }

  bool
  is_guarded (uintptr_t code) override
  {
    return has_guards (m_cache, code);
  }

private:
  void
  claim (byte_range range, int mode) override
  {
    if (range.empty ())
      return;
    byte_access use{ range, mode };
    if (byte_access block{ guard_cache::block_around (range), mode };
        !block.range.empty () && !m_parent.conflicts_with (block)
        && !m_parent.is_unwritten (block.range))
      return m_cache.note_clear (block.range, use.writes ());
    m_parent.settle (use);
    if (mode != STARPU_GCC_WRITE && m_parent.is_unwritten (range))
      stop_for_failure (m_where, m_parent.take_failure ());
  }

  void
  end_life (byte_range range) override
  {
    claim (range, STARPU_GCC_WRITE);
  }

  void
  drain (drain_depth, bool) override
  {
    m_parent.settle_all ();
  }

  drain_depth
  usual_depth () const override
  {
    return drain_depth::calls;
  }

  family &m_parent;
};

}

/* Workers never take the runtime's lock, so they use a separate list of guarded
   code, with its own mutex.  */
bool
has_guards (guard_cache &cache, uintptr_t code)
{
  if (cache.is_guarded (code))
    return true;
  std::lock_guard<std::mutex> guard (state.nested_code_mutex);
  if (!cache.is_code_checked || !state.nested_code.contains (code))
    cache.check_code (state.nested_code.refresh ());
  if (!state.nested_code.contains (code))
    return false;
  cache.note_guarded (code);
  return true;
}

void
guard_family (family &parent, site where, int action, uintptr_t address,
              size_t size)
{
  parent.thread ().guards.suspected_handler = 0;
  nested_guard (parent, where, action).prepare (address, size);
  parent.retire_finished ();
}

}

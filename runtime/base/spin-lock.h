/* A lock for what is held for a few instructions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_BASE_SPIN_LOCK_H
#define STARPU_GCC_RUNTIME_BASE_SPIN_LOCK_H

#include <atomic>
#include <sched.h>

namespace starpu_gcc
{

class spin_lock
{
public:
  void
  lock ()
  {
    while (m_is_locked.exchange (true))
      for (int spins = 0; m_is_locked.load (std::memory_order_relaxed); spins++)
        if (spins > 1000)
          sched_yield ();
  }

  void
  unlock ()
  {
    m_is_locked.store (false, std::memory_order_release);
  }

  bool
  is_locked () const
  {
    return m_is_locked;
  }

private:
  std::atomic<bool> m_is_locked{ false };
};

}

#endif

/* A mutex that a run of tiny calls can take at almost no cost.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Its holder may leave it quiet, which lasts until it is next locked.
   A quiet mutex can be leased.  A lease keeps nobody waiting: whoever
   wants the mutex takes it, and the lessee finds that out when it is done.  */

#ifndef STARPU_GCC_RUNTIME_LEASE_MUTEX_H
#define STARPU_GCC_RUNTIME_LEASE_MUTEX_H

#include <atomic>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace starpu_gcc
{

class lease
{
public:
  /* Called by the thread that has taken the mutex, while the lessee goes on. */
  virtual void revoke () = 0;

protected:
  ~lease () = default;
};

class lease_mutex
{
public:
  bool
  try_lock ()
  {
    return change (unlocked, locked);
  }

  void
  lock ()
  {
    if (!try_lock ())
      lock_slowly ();
  }

  void
  unlock ()
  {
    if (m_state.exchange (unlocked, std::memory_order_release) == contended)
      syscall (SYS_futex, &m_state, FUTEX_WAKE_PRIVATE, 1);
  }

  void
  unlock_quiet ()
  {
    if (!change (locked, quiet))
      unlock ();
  }

  /* Hold it if it is quiet, for a moment only: others spin meanwhile.  One of
     the next two follows.  */
  bool
  try_inspect ()
  {
    return m_state.load (std::memory_order_relaxed) == quiet
           && change (quiet, inspected);
  }

  void
  end_inspection ()
  {
    m_state.store (unlocked, std::memory_order_release);
  }

  void
  begin_lease (lease &begun)
  {
    m_lease.store (&begun, std::memory_order_relaxed);
    m_state.store (leased, std::memory_order_release);
  }

  /* Leave it quiet.  The result is false if the lease was revoked.  Nobody may
     leave it quiet between that and this.  */
  bool
  end_lease ()
  {
    return change (leased, quiet);
  }

private:
  enum state : int
  {
    unlocked,
    locked,
    contended,
    quiet,
    inspected,
    leased
  };

  bool
  change (state from, state to)
  {
    return m_state.compare_exchange_strong (from, to,
                                            std::memory_order_acq_rel);
  }

  void
  lock_slowly ()
  {
    /* After a sleep, there may be other sleepers to wake.  */
    for (state held = locked;;)
      {
        state seen = m_state.load (std::memory_order_relaxed);
        if (seen == inspected)
          sched_yield ();
        else if (seen == contended
                 || (seen == locked && change (locked, contended)))
          {
            syscall (SYS_futex, &m_state, FUTEX_WAIT_PRIVATE, contended,
                     nullptr);
            held = contended;
          }
        else if (seen != locked && change (seen, held))
          {
            if (seen == leased)
              m_lease.load (std::memory_order_relaxed)->revoke ();
            return;
          }
      }
  }

  std::atomic<state> m_state{ unlocked };
  std::atomic<lease *> m_lease{ nullptr };
};

}

#endif

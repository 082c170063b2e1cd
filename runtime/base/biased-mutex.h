/* A mutex that costs the main thread next to nothing, while no other uses it.
   SPDX-License-Identifier: LGPL-2.1-or-later

   The favoured thread says that it is inside, and then checks that the bias
   still holds, with no atomic instruction.  Any other thread ends the bias for
   good, and then waits until the favoured one is outside.  Between those two
   steps it has the kernel make a memory barrier on all cores, so one thread
   sees the other's store.  From then on this is an ordinary mutex.  */

#ifndef STARPU_GCC_RUNTIME_BASE_BIASED_MUTEX_H
#define STARPU_GCC_RUNTIME_BASE_BIASED_MUTEX_H

#include <atomic>
#include <linux/membarrier.h>
#include <mutex>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace starpu_gcc
{

/* There is only one of these, and the thread that makes it is the favoured one.
 */
class biased_mutex
{
public:
  /* The mutex is biased only if the process has one thread so far.  Registering
     for membarrier takes milliseconds once it has several.  */
  biased_mutex ()
      : m_is_biased (__libc_single_threaded
                     && call (MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED))
  {
    is_favoured = m_is_biased;
  }

  void
  lock ()
  {
    if (is_favoured)
      {
        m_is_favoured_inside.store (true, std::memory_order_relaxed);
        std::atomic_signal_fence (std::memory_order_seq_cst);
        if (m_is_biased.load (std::memory_order_relaxed))
          return;
        unlock ();
        is_favoured = false;
      }
    m_mutex.lock ();
    if (!m_is_biased.load (std::memory_order_relaxed))
      return;
    m_is_biased = false;
    call (MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    while (m_is_favoured_inside)
      usleep (10);
  }

  void
  unlock ()
  {
    if (is_favoured)
      m_is_favoured_inside.store (false, std::memory_order_release);
    else
      m_mutex.unlock ();
  }

private:
  static bool
  call (int command)
  {
    return syscall (SYS_membarrier, command, 0, 0) == 0;
  }

  static inline thread_local bool is_favoured;

  std::atomic<bool> m_is_biased;
  std::atomic<bool> m_is_favoured_inside{ false };
  std::mutex m_mutex;
};

}

#endif

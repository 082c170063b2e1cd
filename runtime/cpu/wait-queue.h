/* Where threads sleep until they are needed.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A waker first makes its news visible, and then reads the count of sleepers. A
   sleeper first raises the count, and then looks for news.  So one of them sees
   the other, and a waker that finds no sleeper takes no lock.  */

#ifndef STARPU_GCC_RUNTIME_CPU_WAIT_QUEUE_H
#define STARPU_GCC_RUNTIME_CPU_WAIT_QUEUE_H

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace starpu_gcc
{

class wait_queue
{
public:
  /* `sleepers' counts the threads that have not been woken, and `waking' those
     that have been but are still inside `sleep'.  */
  int
  sleepers () const
  {
    return m_sleepers;
  }

  int
  waking () const
  {
    return m_wake_ups;
  }

  /* Count as a sleeper, and then if MAY_SLEEP agrees, sleep for at most
     NANOSECONDS.  The result is false if that time has passed.  */
  template <typename Test>
  bool
  sleep (double nanoseconds, Test may_sleep)
  {
    std::unique_lock<std::mutex> guard (m_mutex);
    ++m_sleepers;
    bool sleeps = may_sleep ();
    bool is_woken
        = sleeps
          && m_woken.wait_for (
              guard, std::chrono::duration<double, std::nano> (nanoseconds),
              [this] { return m_wake_ups > 0; });
    --(is_woken ? m_wake_ups : m_sleepers);
    return is_woken || !sleeps;
  }

  /* Wake up to COUNT sleepers.  */
  void
  wake (int count = INT32_MAX)
  {
    if (count <= 0 || m_sleepers == 0)
      return;
    std::unique_lock<std::mutex> guard (m_mutex);
    count = std::min<int> (count, m_sleepers);
    m_wake_ups += count;
    m_sleepers -= count;
    guard.unlock ();
    while (count-- > 0)
      m_woken.notify_one ();
  }

private:
  alignas (64) std::atomic<int> m_sleepers{ 0 };
  std::atomic<int> m_wake_ups{ 0 };
  alignas (64) std::mutex m_mutex;
  std::condition_variable m_woken;
};

}

#endif

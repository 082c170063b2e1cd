/* How long a task's calls take on a CPU.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DURATIONS_H
#define STARPU_GCC_RUNTIME_DURATIONS_H

#include <atomic>
#include <cmath>
#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

/* Of the calls of one task that are about one size.  Any thread may read and
   add to it: a lost sample does no harm.  */
class duration_estimate
{
public:
  /* What to run such a call with, or null until one has been timed.  */
  const starpu_gcc_implementation *
  implementation () const
  {
    return m_implementation.load (std::memory_order_relaxed);
  }

  float
  nanoseconds () const
  {
    return m_nanoseconds.load (std::memory_order_relaxed);
  }

  /* A mean, so that a few long calls among short ones count as they should.
     One of milliseconds is enough to make the task a long one.  */
  void
  add (float sample)
  {
    float mean = nanoseconds ();
    float change = (sample - mean) / 8;
    /* Workers share this cache line, so it is left alone if it is right.  */
    if (std::fabs (change) > mean / 32)
      m_nanoseconds.store (mean + change, std::memory_order_relaxed);
  }

  /* Likewise for a call that StarPU ran with TIMED.  */
  void
  add (float sample, const starpu_gcc_implementation *timed)
  {
    if (timed == implementation ())
      return add (sample);
    m_nanoseconds.store (sample, std::memory_order_relaxed);
    m_implementation.store (timed, std::memory_order_relaxed);
  }

  void
  forget ()
  {
    m_implementation.store (nullptr, std::memory_order_relaxed);
  }

  /* How many were made before it was known.  This needs the runtime's lock.  */
  unsigned unknown_calls = 0;

private:
  std::atomic<float> m_nanoseconds{ 0 };
  std::atomic<const starpu_gcc_implementation *> m_implementation{ nullptr };
};

/* In nanoseconds: about what a call costs that StarPU has by itself.  */
constexpr float cost_of_single_call = 8000;

/* What a streak needs to know of a task.  These need the runtime's lock.  */
struct streak_facts
{
  bool are_known = false;
  bool is_plain = false;
  /* A bit for each parameter that is a buffer.  */
  uint64_t buffers = 0;
  float tiny = 0;
};

/* A call's size class is the sum of the bit widths of its bytes and of the
   values that size its loops.  */
constexpr unsigned size_classes = 128;

}

#endif

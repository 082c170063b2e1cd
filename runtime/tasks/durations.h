/* How long a task's calls take on a CPU, by their size.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_TASKS_DURATIONS_H
#define STARPU_GCC_RUNTIME_TASKS_DURATIONS_H

#include <atomic>
#include <cmath>
#include <cstring>
#include <starpu-gcc-abi.h>
#include <type_traits>

namespace starpu_gcc
{

/* The estimated duration of one task's calls of about one size.  Any thread may
   read and update it without a lock, as a lost sample does no harm.  */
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

  /* Add SAMPLE to a moving mean.  A mean gives a few long calls among short
     ones their due weight: one sample of milliseconds is enough to make the
     task count as long.  */
  void
  add (float sample)
  {
    float mean = nanoseconds ();
    float change = (sample - mean) / 8;
    /* Workers share this cache line, so skip the store if the change is
       small.  */
    if (std::fabs (change) > mean / 32)
      m_nanoseconds.store (mean + change, std::memory_order_relaxed);
  }

  /* Add the SAMPLE of a call that StarPU ran with the implementation TIMED.  A
     change of implementation restarts the mean.  */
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

  /* The number of calls that became ready before any had been timed.  */
  std::atomic<unsigned> untimed_calls{ 0 };

private:
  std::atomic<float> m_nanoseconds{ 0 };
  std::atomic<const starpu_gcc_implementation *> m_implementation{ nullptr };
};

inline unsigned
bit_width (uint64_t value)
{
  return 64 - __builtin_clzll (value | 1);
}

template <typename Signed>
uint64_t
magnitude_at (const char *place, bool is_signed)
{
  Signed value;
  memcpy (&value, place, sizeof value);
  return static_cast<std::make_unsigned_t<Signed>> (
      is_signed && value < 0 ? -static_cast<uint64_t> (value) : value);
}

/* The absolute VALUE of an integer among PACKED arguments.  */
inline uint64_t
magnitude (const starpu_gcc_integer &value, const void *packed)
{
  const char *place = static_cast<const char *> (packed) + value.offset;
  if (value.size == 4)
    return magnitude_at<int32_t> (place, value.is_signed);
  if (value.size >= 8)
    return magnitude_at<int64_t> (place, value.is_signed);
  return value.size == 2 ? magnitude_at<int16_t> (place, value.is_signed)
                         : magnitude_at<int8_t> (place, value.is_signed);
}

}

#endif

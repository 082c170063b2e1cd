/* A clock that is cheap enough to time every call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_BASE_CLOCK_H
#define STARPU_GCC_RUNTIME_BASE_CLOCK_H

#include <chrono>
#include <cstdint>

namespace starpu_gcc
{

/* Times and durations are in nanoseconds.  */
constexpr float microsecond = 1e3;
constexpr float millisecond = 1e6;

inline int64_t
read_ticks ()
{
#if defined __x86_64__
  return static_cast<int64_t> (__builtin_ia32_rdtsc ());
#else
  return std::chrono::steady_clock::now ().time_since_epoch ().count ();
#endif
}

inline double nanoseconds_per_tick;

/* Set nanoseconds_per_tick.  Call this before the first use of clock_time.  */
void calibrate_clock ();

/* The time.  Cores' clocks may be a little apart.  */
inline double
clock_time ()
{
  return static_cast<double> (read_ticks ()) * nanoseconds_per_tick;
}

}

#endif

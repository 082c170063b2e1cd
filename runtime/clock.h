/* A clock that is cheap enough to time every call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_CLOCK_H
#define STARPU_GCC_RUNTIME_CLOCK_H

#include <chrono>
#include <cstdint>

namespace starpu_gcc
{

using ticks = int64_t;

inline ticks
read_ticks ()
{
#if defined __x86_64__
  return static_cast<ticks> (__builtin_ia32_rdtsc ());
#else
  return std::chrono::steady_clock::now ().time_since_epoch ().count ();
#endif
}

extern double nanoseconds_per_tick;

/* Set that, before the first use.  */
void calibrate_clock ();

/* Cores' counters may be a little apart.  */
inline float
nanoseconds_between (ticks start, ticks end)
{
  return end > start ? static_cast<float> (static_cast<double> (end - start)
                                           * nanoseconds_per_tick)
                     : 0;
}

inline float
nanoseconds_since (ticks start)
{
  return nanoseconds_between (start, read_ticks ());
}

/* Durations are in nanoseconds.  */
constexpr float microsecond = 1e3;
constexpr float millisecond = 1e6;

}

#endif

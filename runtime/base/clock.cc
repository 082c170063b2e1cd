/* A clock that is cheap enough to time every call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/clock.h"

namespace starpu_gcc
{

namespace
{

struct clock_reading
{
  int64_t count;
  std::chrono::steady_clock::time_point time;
};

/* Both clocks at one moment: the best of a few tries, as one may be
   interrupted.  */
clock_reading
read_both_clocks ()
{
  clock_reading best{};
  int64_t least = INT64_MAX;
  for (int i = 0; i < 5; i++)
    {
      int64_t before = read_ticks ();
      auto time = std::chrono::steady_clock::now ();
      if (int64_t spread = read_ticks () - before; spread < least)
        {
          least = spread;
          best = { before + spread / 2, time };
        }
    }
  return best;
}

/* The start of the calibration interval.  StarPU starts between this reading
   and calibrate_clock, which makes the interval long enough to be accurate.  */
const clock_reading at_load = read_both_clocks ();

}

void
calibrate_clock ()
{
  if (nanoseconds_per_tick > 0)
    return;
  clock_reading now = read_both_clocks ();
  nanoseconds_per_tick
      = std::chrono::duration<double, std::nano> (now.time - at_load.time)
            .count ()
        / static_cast<double> (now.count - at_load.count);
}

}

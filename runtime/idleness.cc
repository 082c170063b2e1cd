/* Letting idle CPU workers sleep.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "idleness.h"

#include <algorithm>
#include <chrono>
#include <starpu.h>
#include <thread>
#include <utility>

namespace starpu_gcc
{

namespace
{

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;

/* A worker that has just had a task is likely to get another.  */
constexpr clock::duration spinning_time = 300us;
constexpr clock::duration longest_sleep = 1ms;
/* A longer time between two looks for a task was spent on one, perhaps of
   the program's own.  */
constexpr clock::duration longest_look = 200us;

int hook = -1;
thread_local bool has_worked;

unsigned
rest (void *)
{
  static thread_local clock::time_point idle_since;
  static thread_local clock::time_point last_look;
  clock::time_point now = clock::now ();
  if (std::exchange (has_worked, false) || now - last_look > longest_look)
    idle_since = now;
  /* A task waits for a small part of the time that the worker has.  */
  if (clock::duration idle = now - idle_since; idle > spinning_time)
    std::this_thread::sleep_for (std::min (idle / 16, longest_sleep));
  last_look = clock::now ();
  return 1;
}

}

void
note_work ()
{
  has_worked = true;
}

void
start_resting_workers ()
{
  hook = starpu_idle_hook_register (rest, nullptr);
}

void
stop_resting_workers ()
{
  if (hook >= 0)
    starpu_idle_hook_deregister (hook);
  hook = -1;
}

}

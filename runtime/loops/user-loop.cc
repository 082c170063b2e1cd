/* A loop of the program's, as the threads that share it run it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/user-loop.h"

#include "base/clock.h"
#include "base/events.h"
#include "process/entry.h"

#include <cxxabi.h>

namespace starpu_gcc
{

namespace
{

/* What the frame of an iteration has in place of a task's.  */
const starpu_gcc_implementation iteration_on_cpu = {};

}

user_loop::user_loop (const starpu_gcc_loop &source, starpu_gcc_loop_body *body,
                      void *closure, int64_t first, int64_t limit)
    : m_body (body), m_first (first), m_where{ source.file, source.line },
      m_is_in_task (own_thread.innermost != nullptr),
      m_caller (surroundings::of_this_thread ())
{
  this->closure = closure;
  count = limit - first;
  may_lock = source.calls_anything != 0;
  publish_to_sanitizer ();
}

/* The result is how many iterations this thread has run.  Those after one that
   has thrown are left out, but earlier ones may yet throw too.  */
int64_t
user_loop::run (loop_share &share)
{
  side_frame current (iteration_on_cpu, m_where);
  int64_t iterations = 0;
  {
    program_scope outside_runtime;
    do
      {
        std::exception_ptr thrown;
        try
          {
            if (static_cast<uint64_t> (share.first) < m_failed.order ())
              m_body (const_cast<void *> (closure), m_first + share.first,
                      m_first + share.limit);
            iterations += share.limit - share.first;
          }
        catch (abi::__forced_unwind &)
          {
            fatal (m_where, "an iteration of this loop ends the thread that it "
                            "runs on; end it after the loop instead");
          }
        catch (...)
          {
            thrown = std::current_exception ();
          }
        if (failure earlier = current.join (); earlier.exception || thrown)
          m_failed.offer ({ earlier.exception ? earlier.exception : thrown },
                          share.first);
      }
    while (share.next ());
  }

  return iterations;
}

void
user_loop::take_part (loop_share &share, bool is_owner)
{
  bool is_timed = is_owner || subscriber.load (std::memory_order_relaxed);
  double start = is_timed ? clock_time () : 0;
  if (is_owner)
    {
      m_caller.set_openmp_threads (1);
      owners_iterations = run (share);
      m_caller.set_openmp_threads (m_caller.openmp_threads);
      owners_time = static_cast<float> (clock_time () - start);
      return;
    }

  auto work = [&] { run (share); };
  m_effects.run (m_caller, share.first, m_where, 1, std::ref (work));
  if (is_timed)
    notify (&observer::loop_helped, m_where, clock_time () - start,
            m_is_in_task);
}

std::exception_ptr
user_loop::finish ()
{
  follow_for_sanitizer ();
  m_effects.receive (true);
  return m_failed.order () == earliest_failure::none
             ? nullptr
             : m_failed.take ().exception;
}

}

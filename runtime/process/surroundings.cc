/* What a task has of its caller's thread, wherever it runs.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "process/surroundings.h"

#include "process/entry.h"
#include "process/stacks.h"

#include <algorithm>
#include <cstring>

/* These are null in a program that does not have their library.  */
#pragma GCC visibility push(default)
extern "C" __attribute__ ((weak)) int omp_get_max_threads ();
extern "C" __attribute__ ((weak)) void omp_set_num_threads (int);
extern "C" __attribute__ ((weak)) int openblas_get_parallel ();
extern "C" __attribute__ ((weak)) int openblas_get_num_threads ();
extern "C" __attribute__ ((weak)) void openblas_set_num_threads (int);
#pragma GCC visibility pop

namespace starpu_gcc
{

namespace
{

constexpr int errno_bits = 12;
constexpr uint64_t errno_mask = (1 << errno_bits) - 1;

/* Change this thread's surroundings FROM what they are TO others.  */
void
change (const surroundings &from, const surroundings &to)
{
  if (from.flags != to.flags)
    {
      feclearexcept (FE_ALL_EXCEPT);
      fesetexcept (to.flags);
    }
  if (memcmp (&from.modes, &to.modes, sizeof to.modes) != 0)
    fesetmode (&to.modes);
  if (from.locale != to.locale)
    uselocale (to.locale);
  if (from.openmp_threads != to.openmp_threads)
    omp_set_num_threads (to.openmp_threads);
}

}

surroundings
surroundings::of_this_thread ()
{
  surroundings result{ {},
                       uselocale (nullptr),
                       own_stack_size (),
                       fetestexcept (FE_ALL_EXCEPT),
                       omp_get_max_threads ? omp_get_max_threads () : 0 };
  fegetmode (&result.modes);
  return result;
}

void
surroundings::set_openmp_threads (int count) const
{
  if (openmp_threads > 1)
    omp_set_num_threads (count);
}

void
side_effects::run (const surroundings &caller, uint64_t order, site where,
                   int threads, const std::function<void ()> &work)
{
  surroundings own = surroundings::of_this_thread ();
  if (caller.stack_size > own.stack_size)
    return run_with_stack (caller.stack_size, where,
                           [&] { run (caller, order, where, threads, work); });

  surroundings adopted = caller;
  adopted.openmp_threads = std::min (caller.openmp_threads, threads);
  change (own, adopted);
  int own_error = exchange_program_errno (0);
  work ();
  int error = exchange_program_errno (own_error);
  surroundings left = surroundings::of_this_thread ();
  /* A worker's own flags mean nothing, and changing them is slow.  */
  if (own_thread.is_worker)
    own.flags = left.flags;
  change (left, own);

  if (int raised = left.flags & ~caller.flags; raised && raised & ~m_flags)
    m_flags |= raised;
  if (error == 0)
    return;
  uint64_t latest = order << errno_bits | (error & errno_mask);
  for (uint64_t kept = m_error;
       kept < latest && !m_error.compare_exchange_weak (kept, latest);)
    ;
}

void
side_effects::receive (bool with_errno)
{
  if (m_flags != 0)
    fesetexcept (m_flags.exchange (0));
  if (with_errno && m_error != 0)
    exchange_program_errno (
        static_cast<int> (m_error.exchange (0) & errno_mask));
}

bool
blas_threads::exist ()
{
  /* 1 means that OpenBLAS has its own thread pool.  Other builds are sequential
     or use OpenMP.  */
  return openblas_get_parallel && openblas_get_parallel () == 1;
}

void
blas_threads::limit ()
{
  if (m_original != 0 || openblas_get_num_threads () == 1)
    return;
  std::lock_guard<std::mutex> guard (m_mutex);
  if (m_original == 0)
    m_original = openblas_get_num_threads ();
  openblas_set_num_threads (1);
}

void
blas_threads::restore ()
{
  if (m_original == 0)
    return;
  std::lock_guard<std::mutex> guard (m_mutex);
  /* The program may have chosen another number meanwhile.  */
  if (m_original != 0 && openblas_get_num_threads () == 1)
    openblas_set_num_threads (m_original);
  m_original = 0;
}

}

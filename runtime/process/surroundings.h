/* What a task has of its caller's thread, wherever it runs.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PROCESS_SURROUNDINGS_H
#define STARPU_GCC_RUNTIME_PROCESS_SURROUNDINGS_H

#include "base/error.h"

#include <atomic>
#include <cfenv>
#include <clocale>
#include <functional>
#include <mutex>

namespace starpu_gcc
{

/* The state of a thread as it makes a call.  */
struct surroundings
{
  /* Rounding, flush-to-zero and traps.  */
  femode_t modes;
  locale_t locale;
  size_t stack_size;
  /* The floating-point flags that are raised already.  */
  int flags;
  /* How many threads an OpenMP region would get, or 0 with no OpenMP.  */
  int openmp_threads;

  static surroundings of_this_thread ();

  /* Give the calling thread's OpenMP regions COUNT threads.  These must be that
     thread's own surroundings.  */
  void set_openmp_threads (int count) const;
};

/* The floating-point flags that one thread's deferred calls have raised, and
   the errno of the latest that set one.  */
class side_effects
{
public:
  /* Run WORK, the call of some ORDER at WHERE, in its CALLER's surroundings,
     and keep what it changes.  OpenMP gets at most THREADS.  */
  void run (const surroundings &caller, uint64_t order, site where, int threads,
            const std::function<void ()> &work);

  /* Raise the collected flags in the calling thread, and if WITH_ERRNO set its
     errno too.  Only explicit waits ask for errno: at an automatic wait, the
     program may be about to read an errno of its own.  */
  void receive (bool with_errno);

  void
  clear ()
  {
    m_flags = 0;
    m_error = 0;
  }

private:
  std::atomic<int> m_flags{ 0 };
  /* The call's order is in the high bits, so that the latest is greatest.  */
  std::atomic<uint64_t> m_error{ 0 };
};

/* OpenBLAS has one number of threads for the whole process.  This keeps it at
   one while calls run side by side.  */
class blas_threads
{
public:
  /* Whether the program has an OpenBLAS with threads of its own.  */
  static bool exist ();

  void limit ();
  void restore ();

private:
  std::mutex m_mutex;
  /* The program's own number of threads while the limit applies, and otherwise
     0.  */
  std::atomic<int> m_original{ 0 };
};

}

#endif

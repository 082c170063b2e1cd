/* What a task has of its caller's thread, wherever it runs.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_SURROUNDINGS_H
#define STARPU_GCC_RUNTIME_SURROUNDINGS_H

#include "task-context.h"

#include <cfenv>
#include <clocale>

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
};

/* Run a call that was put off, with the surroundings of its CALLER.  The
   floating-point flags that it raises, and an errno that it sets, are kept for
   the next wait of STAMP's thread.  */
void run_deferred (const starpu_gcc_implementation &implementation,
                   void *packed, site where, call_stamp stamp,
                   const surroundings &caller);

/* Give this thread what has been kept for it.  Call this inside an entry.  */
void receive_side_effects ();

/* Drop what has been kept for the THREAD of that number, which is ending.  */
void forget_side_effects (uint64_t thread);

}

#endif

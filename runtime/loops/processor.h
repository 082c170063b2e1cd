/* What native code needs to know of the processor.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LOOPS_PROCESSOR_H
#define STARPU_GCC_RUNTIME_LOOPS_PROCESSOR_H

#include <cstdint>

namespace starpu_gcc
{

struct processor_facts
{
  /* The number of processors that the process may use.  */
  int threads;
  int vector_bytes;
  /* The size of a core's level 2 cache.  */
  int64_t cache_bytes;
};

const processor_facts &this_processor ();

/* Whether this thread rounds to nearest, and has no floating-point exception
   trap.  */
bool has_usual_modes ();

}

#endif

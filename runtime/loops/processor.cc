/* What native code needs to know of the processor.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/processor.h"

#include "base/settings.h"
#include "process/entry.h"
#include "process/machine.h"

#include <algorithm>
#include <cfenv>

namespace starpu_gcc
{

namespace
{

int
widest_vectors ()
{
#ifdef __x86_64__
  __builtin_cpu_init ();
  const char *chosen = value_of ("STARPU_GCC_VECTOR_BYTES");
  long most = chosen ? strtol (chosen, nullptr, 10) : 64;
  if (most >= 64 && __builtin_cpu_supports ("avx512vl")
      && __builtin_cpu_supports ("avx512bw")
      && __builtin_cpu_supports ("avx512dq"))
    return 64;
  if (most >= 32 && __builtin_cpu_supports ("avx2"))
    return 32;
#endif
  return 16;
}

}

const processor_facts &
this_processor ()
{
  static const processor_facts facts = [] {
    entry entered;
    return processor_facts{
      allowed_processors (), widest_vectors (),
      std::clamp<int64_t> (sysconf (_SC_LEVEL2_CACHE_SIZE), 512 << 10, 2 << 20)
    };
  }();
  return facts;
}

bool
has_usual_modes ()
{
#ifdef __x86_64__
  /* Reading the register is quicker than asking the library.  */
  constexpr unsigned rounding_and_masks = 0x7f80;
  constexpr unsigned all_masked = 0x1f80;
  return (__builtin_ia32_stmxcsr () & rounding_and_masks) == all_masked;
#else
  return fegetround () == FE_TONEAREST && fegetexcept () == 0;
#endif
}

}

/* The targets that implementations are written for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_TARGETS_H
#define STARPU_GCC_PLUGIN_TARGETS_H

#include "gcc.h"

#include <starpu_config.h>

namespace starpu_gcc
{

/* In the order of starpu_gcc_target.  */
inline const std::vector<const char *> &
target_names ()
{
  static const std::vector<const char *> names = { "cpu", "opencl", "cuda" };
  return names;
}

inline std::optional<starpu_gcc_target>
find_target (const char *name)
{
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (strcmp (name, target_names ()[target]) == 0)
      return static_cast<starpu_gcc_target> (target);
  return {};
}

/* Whether our StarPU was built with TARGET.  */
inline bool
is_supported (starpu_gcc_target target)
{
#ifdef STARPU_USE_OPENCL
  if (target == STARPU_GCC_OPENCL)
    return true;
#endif
#ifdef STARPU_USE_CUDA
  if (target == STARPU_GCC_CUDA)
    return true;
#endif
  return target == STARPU_GCC_CPU;
}

}

#endif

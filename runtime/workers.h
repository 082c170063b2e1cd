/* The kinds of worker that StarPU has, and the one the user prefers.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_WORKERS_H
#define STARPU_GCC_RUNTIME_WORKERS_H

#include "error.h"

#include <cstdint>
#include <starpu-gcc-abi.h>
#include <string>

namespace starpu_gcc
{

/* Sets of targets are StarPU's `where' masks.  */
uint32_t target_mask (int target);
const char *target_name (int target);

/* TARGETS in words, as "cpu and opencl".  */
std::string describe_targets (uint32_t targets);

/* How to get a worker for TARGET.  */
const char *how_to_get_worker (int target);

/* What STARPU_GCC_TARGET says.  WHERE is blamed if that makes no sense.  */
starpu_gcc_target preferred_target (site where);

/* Look at the workers of a StarPU that has just started.  */
void survey_workers (site where);

/* What that found: the targets that have workers, and the preferred one if
   there is one.  */
uint32_t available_targets ();
uint32_t preferred_targets ();

/* The available targets whose every worker has room for buffers of TOTAL bytes,
   the LARGEST of them in one piece.  */
uint32_t targets_with_room (size_t total, size_t largest);

/* Whether CPU workers may be given copies, as under STARPU_USE_NUMA.  */
bool has_several_rams ();

}

#endif

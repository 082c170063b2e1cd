/* Reductions: a private buffer for each call, and a step that merges it.
   SPDX-License-Identifier: LGPL-2.1-or-later

   Merges run in the order of the calls, so a result has the same bits on every
   run.  Everything here needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_REDUCTION_H
#define STARPU_GCC_RUNTIME_REDUCTION_H

#include "call.h"
#include "operators.h"

namespace starpu_gcc
{

struct private_reduction
{
  byte_range destination;
  byte_range copy;
  starpu_data_handle_t handle;
  reduction_operator operation;
  size_t element_size;
};

/* Wait, if pending calls' private buffers take too much memory.  */
void limit_private_memory (runtime_lock &lock, site where);

/* Give each reduction of SUBMITTED a private buffer, and list it in
   REDUCTIONS.  */
void privatize_reductions (call &submitted,
                           std::vector<private_reduction> &reductions);

/* Now that SUBMITTED is with StarPU, merge and clear its REDUCTIONS.  */
void submit_merges (call &submitted,
                    std::vector<private_reduction> &reductions);

}

#endif

/* The runtime's own small tasks, which work on main memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_HOST_STEP_H
#define STARPU_GCC_RUNTIME_HOST_STEP_H

#include <functional>
#include <starpu.h>
#include <vector>

namespace starpu_gcc
{

/* About what a pending task takes, in StarPU and here.  */
constexpr size_t task_bytes = 2048;

/* Submit a task that has HANDLES in main memory while it runs WORK, on any
   worker.  AFTERWARDS runs once StarPU has let go of them.  Either function
   may be empty.  The step also follows EARLIER, if that is not null.  */
void submit_host_step (const std::vector<starpu_data_descr> &handles,
                       std::function<void ()> work,
                       std::function<void ()> afterwards,
                       starpu_task *earlier = nullptr);

/* How many steps are submitted and not finished.  */
int pending_host_steps ();

}

#endif

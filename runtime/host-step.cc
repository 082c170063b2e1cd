/* The runtime's own small tasks, which work on main memory.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host-step.h"

#include "batches.h"
#include "idleness.h"

#include <atomic>
#include <map>

namespace starpu_gcc
{

namespace
{

struct step
{
  std::function<void ()> work;
  std::function<void ()> afterwards;
};

std::atomic<int> unfinished_steps;

void
run_step (void *[], void *argument)
{
  auto *current = static_cast<step *> (argument);
  if (current->work)
    current->work ();
}

void
end_step (void *argument)
{
  auto *current = static_cast<step *> (argument);
  --unfinished_steps;
  if (current->afterwards)
    current->afterwards ();
  delete current;
  resume_batches ();
  wake_other_workers ();
}

/* StarPU reads where each handle goes from an array in the codelet, so there
   is a codelet for each power of two handles.  */
starpu_codelet *
codelet_for (size_t handle_count)
{
  static auto &codelets = *new std::map<size_t, starpu_codelet>;
  size_t capacity = STARPU_NMAXBUFS;
  while (capacity < handle_count)
    capacity *= 2;

  starpu_codelet &codelet = codelets[capacity];
  if (!codelet.name)
    {
      codelet.name = "starpu_gcc_host_step";
      codelet.cpu_funcs[0] = run_step;
#ifdef STARPU_USE_OPENCL
      codelet.opencl_funcs[0] = run_step;
#endif
#ifdef STARPU_USE_CUDA
      codelet.cuda_funcs[0] = run_step;
#endif
      codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
      codelet.specific_nodes = 1;
      codelet.dyn_nodes = new int[capacity];
      std::fill_n (codelet.dyn_nodes, capacity, STARPU_MAIN_RAM);
    }
  return &codelet;
}

}

void
submit_host_step (const std::vector<starpu_data_descr> &handles,
                  std::function<void ()> work,
                  std::function<void ()> afterwards, starpu_task *earlier)
{
  auto *created = new step{ std::move (work), std::move (afterwards) };
  ++unfinished_steps;
  charge (task_bytes);
  starpu_task *task = starpu_task_build (
      codelet_for (handles.size ()), STARPU_DATA_MODE_ARRAY, handles.data (),
      static_cast<int> (handles.size ()), STARPU_CL_ARGS_NFREE, created,
      sizeof *created, STARPU_PRIORITY, starpu_sched_get_max_priority (),
      STARPU_CALLBACK_WITH_ARG_NFREE, end_step, created, 0);
  /* Unlike starpu_task_insert, that ignores the "NFREE".  */
  task->cl_arg_free = 0;
  if (earlier)
    starpu_task_declare_deps_array (task, 1, &earlier);
  int status = starpu_task_submit (task);
  STARPU_CHECK_RETURN_VALUE (status, "starpu_task_submit");
  wake_workers ();
}

int
pending_host_steps ()
{
  return unfinished_steps;
}

}

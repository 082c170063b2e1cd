/* Keeping StarPU's tasks in order with work that it does not know of.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory/starpu-bridge.h"

#include "process/entry.h"

namespace starpu_gcc
{

namespace
{

struct host_step
{
  std::atomic<int> &own_tasks;
  std::function<void ()> work;
  std::function<void ()> afterwards;
};

void
run_step (void *[], void *argument)
{
  entry entered;
  if (auto &current = *static_cast<host_step *> (argument); current.work)
    current.work ();
}

void
end_step (void *argument)
{
  entry entered;
  std::unique_ptr<host_step> current (static_cast<host_step *> (argument));
  --current->own_tasks;
  if (current->afterwards)
    current->afterwards ();
}

void
submit_after (starpu_task *task, starpu_task *gate)
{
  if (gate)
    starpu_task_declare_deps_array (task, 1, &gate);
  int status = starpu_task_submit (task);
  STARPU_CHECK_RETURN_VALUE (status, "starpu_task_submit");
}

}

/* StarPU reads where each handle goes from an array in the codelet, so there
   is a codelet for each power of two handles.  */
starpu_codelet *
starpu_bridge::step_codelet (size_t handle_count)
{
  size_t capacity = STARPU_NMAXBUFS;
  while (capacity < handle_count)
    capacity *= 2;

  starpu_codelet &codelet = m_codelets[capacity];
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

void
starpu_bridge::submit_step (const handle_list &handles,
                            std::function<void ()> work,
                            std::function<void ()> afterwards,
                            starpu_task *gate)
{
  auto *created
      = new host_step{ own_tasks, std::move (work), std::move (afterwards) };
  ++own_tasks;
  m_graph.this_caller ().work.charge (task_bytes);
  starpu_task *task = starpu_task_build (
      step_codelet (handles.size ()), STARPU_DATA_MODE_ARRAY, handles.data (),
      static_cast<int> (handles.size ()), STARPU_CL_ARGS_NFREE, created,
      sizeof *created, STARPU_PRIORITY, starpu_sched_get_max_priority (),
      STARPU_CALLBACK_WITH_ARG_NFREE, end_step, created, 0);
  /* Unlike starpu_task_insert, starpu_task_build ignores the "NFREE" in
     STARPU_CL_ARGS_NFREE.  */
  task->cl_arg_free = 0;
  submit_after (task, gate);
}

void
starpu_bridge::submit_fence ()
{
  const completion_list &earlier = m_graph.unfinished (true);
  if (earlier.empty ())
    return;
  node &fence = m_graph.create (m_fences, earlier[0].subject->origin);
  ordering ordered (*this, fence, earlier);
  starpu_task *task = starpu_task_create ();
  task->callback_func = end_step;
  task->callback_arg
      = new host_step{ own_tasks, {}, [&fence] { fence.signal (); } };
  ++own_tasks;
  submit_after (task, ordered.gate);
}

bool
starpu_bridge::gate_node::start ()
{
  submit_after (task, nullptr);
  return true;
}

starpu_bridge::ordering::ordering (starpu_bridge &bridge, node &added,
                                   const completion_list &earlier,
                                   bool has_handles)
    : m_added (added)
{
  added.has_handles = has_handles;
  added.expect_signal ();
  for (completion each : earlier)
    if (each.subject == &added || each.is_done ())
      continue;
    else if (has_handles && each.subject->has_handles)
      added.follow (each);
    else
      {
        if (!gate)
          {
            gate_node &made
                = bridge.m_graph.create (bridge.m_gates, added.origin);
            gate = made.task = starpu_task_create ();
            m_gate_node = &made;
          }
        m_gate_node->follow (each);
      }
  if (gate)
    added.follow (m_gate_node->handle ());
}

std::optional<byte_range>
home_of (starpu_data_handle_t handle)
{
  starpu_data_interface_id kind = starpu_data_get_interface_id (handle);
  void *interface = starpu_data_get_interface_on_node (handle, STARPU_MAIN_RAM);
  auto *matrix = static_cast<starpu_matrix_interface *> (interface);
  auto *block = static_cast<starpu_block_interface *> (interface);
  bool is_dense
      = kind == STARPU_VECTOR_INTERFACE_ID
        || kind == STARPU_VARIABLE_INTERFACE_ID
        || (kind == STARPU_MATRIX_INTERFACE_ID && matrix->ld == matrix->nx)
        || (kind == STARPU_BLOCK_INTERFACE_ID && block->ldy == block->nx
            && block->ldz == block->nx * block->ny);
  /* All these interfaces start with the same members as a vector's.  */
  uintptr_t home
      = is_dense ? static_cast<starpu_vector_interface *> (interface)->ptr : 0;
  if (home == 0 || starpu_data_get_size (handle) == 0)
    return {};
  return byte_range{ home, home + starpu_data_get_size (handle) };
}

starpu_bridge::ordering::~ordering ()
{
  if (m_gate_node)
    m_gate_node->seal ();
  m_added.seal ();
}

}

/* Keeping StarPU's tasks in order with work that it does not know of.
   SPDX-License-Identifier: LGPL-2.1-or-later

   A task with handles is submitted at once, and StarPU orders it among its
   kind. If it must also follow work that has no handles, it depends on a gate:
   an empty task, which is submitted when that work is done.  All here needs the
   runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_MEMORY_STARPU_BRIDGE_H
#define STARPU_GCC_RUNTIME_MEMORY_STARPU_BRIDGE_H

#include "cpu/task-graph.h"

#include <map>
#include <optional>

namespace starpu_gcc
{

/* About what a pending task takes in StarPU.  */
constexpr size_t task_bytes = 2048;

using handle_list = std::vector<starpu_data_descr>;

class starpu_bridge
{
public:
  explicit starpu_bridge (task_graph &graph) : m_graph (graph) {}

  /* Submit a task of the runtime's own, which has HANDLES in main memory while
     it runs WORK, on any worker.  AFTERWARDS runs once StarPU has let go of
     them.  Either function may be empty.  The task follows GATE, unless that is
     null.  */
  void submit_step (const handle_list &handles, std::function<void ()> work,
                    std::function<void ()> afterwards,
                    starpu_task *gate = nullptr);

  /* Submit a task that ends once all the pending work has, so that StarPU's own
     waits cover that.  */
  void submit_fence ();

  /* How many of StarPU's unfinished tasks are ours.  This needs no lock.  */
  std::atomic<int> own_tasks{ 0 };

  /* Makes a node follow earlier ones, where the node is a task that is
     submitted to StarPU at once.  Submit the task while this object exists, and
     have it signal the node when it ends.  */
  class ordering
  {
  public:
    /* ADDED follows EARLIER.  If HAS_HANDLES, those cover all its accesses.  */
    ordering (starpu_bridge &bridge, node &added,
              const completion_list &earlier, bool has_handles = true);
    ordering (const ordering &) = delete;
    ordering &operator= (const ordering &) = delete;
    ~ordering ();

    /* The gate that the task must depend on, or null if it needs none.  */
    starpu_task *gate = nullptr;

  private:
    node &m_added;
    node *m_gate_node = nullptr;
  };

private:
  struct gate_node final : node
  {
    starpu_task *task = nullptr;
    bool start () override;
  };

  starpu_codelet *step_codelet (size_t handle_count);

  task_graph &m_graph;
  node_pool<gate_node> m_gates;
  node_pool<node> m_fences;
  std::map<size_t, starpu_codelet> m_codelets;
};

/* The bytes in main memory that HANDLE stands for, if they are in one
   piece.  */
std::optional<byte_range> home_of (starpu_data_handle_t handle);

}

#endif

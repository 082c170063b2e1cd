/* Reductions: private copies, and the nodes that merge them.
   SPDX-License-Identifier: LGPL-2.1-or-later

   As a rule each call has a copy of its own, and merges run in the order of the
   calls.  Where that would cost more than the calls do, they take turns at two
   copies for each worker.  Their merge then stays open until something else
   needs the result.  Neither way depends on timing, so a result has the same
   bits on every run.  Everything here needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_MEMORY_REDUCTIONS_H
#define STARPU_GCC_RUNTIME_MEMORY_REDUCTIONS_H

#include "memory/segments.h"
#include "tasks/operators.h"

#include <optional>

namespace starpu_gcc
{

/* Enough for any vector instruction that the task's code may use.  */
constexpr size_t private_alignment = 64;

/* A call may run in its caller with a private copy up to this size.  */
constexpr size_t largest_small_reduction = 16384;

/* Whether merging private copies may round otherwise than accumulating in
   place.  There is then always a copy, so that the bits don't depend on timing.
 */
inline bool
reduction_rounds (const starpu_gcc_parameter &parameter)
{
  return parameter.reduction_operator <= STARPU_GCC_MULTIPLY
         && parameter.reduction_number >= STARPU_GCC_REAL;
}

class reductions
{
public:
  reductions (task_graph &graph, executor &cores, starpu_bridge &bridge,
              segment_map &segments)
      : m_graph (graph), m_cores (cores), m_bridge (bridge),
        m_segments (segments)
  {
  }

  /* Wait, on behalf of the call at WHERE, while pending calls' large private
     copies take too much memory.  */
  void limit_memory (runtime_lock &lock, site where);

  /* Point the reductions of CALL at private copies, or have it update them in
     place if it is EXPECTED to take less time than a copy would.  If MAY_SHARE,
     it may get a copy that other calls use too, and the result tells that.  */
  bool privatize (footprint &call, float expected, bool may_share);

  /* Add handles for the current call's unshared private copies to BINDING.
     Call this after `privatize', if the call goes to StarPU with handles.  */
  void bind_copies (handle_binding &binding);

  /* Submit the merges of the current call's private copies, once the call is in
     the graph as PRODUCER.  */
  void submit_merges (completion producer);

private:
  struct copy_deleter
  {
    size_t size;
    void operator() (void *memory) const;
  };

  struct private_copy
  {
    std::unique_ptr<void, copy_deleter> memory;
    completion last_user{};
  };

  class merge final : public node, public job
  {
  public:
    explicit merge (reductions &all) : m_all (all) {}
    void close () override;
    bool start () override;
    void run () override;
    void combine ();
    template <typename Work> void for_each_part (Work work);

    byte_access destination{};
    std::optional<reduction_operator> operation;
    size_t element_size = 1;
    /* Its caller's rounding, and where the flags that it raises go.  */
    surroundings of_caller{};
    side_effects *effects = nullptr;
    /* Whether calls may share its copies, which they take in turn.  */
    bool is_shared = false;
    size_t calls = 0;
    std::vector<private_copy> copies;
    /* The handle of the merge's single copy, if its call has handles.  */
    starpu_data_handle_t copy_handle = nullptr;

  private:
    reductions &m_all;
  };

  /* A merge of large copies that has been closed.  */
  struct closed_merge
  {
    completion merged;
    size_t copies;
    size_t bytes;
  };

  merge &find_merge (const byte_access &reduced, bool shares, site where);
  void add_copy (merge &total, const footprint &call);
  void note_closed (merge &total);
  void submit_with_handles (merge &total, completion producer);

  task_graph &m_graph;
  executor &m_cores;
  starpu_bridge &m_bridge;
  segment_map &m_segments;
  node_pool<merge> m_merges;
  /* For each reduction of the current call, its merge and the index of its
     private copy.  */
  std::vector<std::pair<merge *, size_t>> m_current;
  completion_list m_open;
  std::deque<closed_merge> m_closed;
  /* The number and total size of the large copies, in open and closed
     merges.  */
  size_t m_copies = 0;
  size_t m_bytes = 0;
};

}

#endif

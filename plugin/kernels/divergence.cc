/* Where the work-items of a group do different things.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/divergence.h"

namespace starpu_gcc::ir
{

namespace
{

/* Something is divergent if it may differ among the work-items of a group.  */
class divergence
{
public:
  explicit divergence (const statements &body)
  {
    for (size_t known = SIZE_MAX; known != count ();)
      {
        known = count ();
        m_found = nullptr;
        scan (body, false);
      }
  }

  const statement *
  found () const
  {
    return m_found;
  }

private:
  size_t
  count () const
  {
    return m_variables.size () + m_labels.size ();
  }

  bool
  is_divergent (expr e) const
  {
    return e && contains (e, [this] (expr part) {
             return m_variables.count (part)
                    || (part.is (op::call)
                        && (part->name == "get_local_id"
                            || part->name == "get_global_id"));
           });
  }

  /* IN_DIVERGENT says that only some work-items may run LIST.  */
  void
  scan (const statements &list, bool in_divergent)
  {
    for (const statement &each : list)
      {
        bool divergent
            = in_divergent || is_divergent (each.value)
              || is_divergent (each.limit) || is_divergent (each.step)
              || (each.is (action::block) && m_labels.count (each.label));
        if (each.is (action::exit) && in_divergent)
          m_labels.insert (each.label);
        else if (each.is (action::barrier) && in_divergent)
          m_found = &each;
        else if (each.is (action::assign) || each.is (action::count))
          note_store (each, in_divergent, divergent);
        scan (each.body, divergent);
        scan (each.otherwise, divergent);
      }
  }

  void
  note_store (const statement &store, bool in_divergent, bool of_divergent)
  {
    expr root = root_of (store.target);
    if (is_in_buffer (store.target) || root->where == storage::shared)
      {
        if (!in_divergent && !is_divergent (store.target))
          m_found = &store;
      }
    /* A counter may serve several loops, each of which starts it afresh.  */
    else if (store.is (action::count) && !of_divergent)
      m_variables.erase (root);
    else if (of_divergent || is_divergent (store.target))
      m_variables.insert (root);
  }

  expr_set m_variables;
  /* Of the blocks that only some work-items leave early.  */
  std::set<int> m_labels;
  const statement *m_found = nullptr;
};

}

const statement *
find_unsynchronised (const statement &launch)
{
  const std::vector<expr> &sizes = launch.value->operands;
  for (size_t items = 1; items < sizes.size (); items += 2)
    if (!is_constant (sizes[items], 1))
      return divergence (launch.body).found ();
  return nullptr;
}

}

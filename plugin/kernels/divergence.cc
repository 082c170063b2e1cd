/* Where the work-items of a group do different things.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/divergence.h"

#include "kernels/warps.h"

namespace starpu_gcc::ir
{

namespace
{

bool
waits_for_others (const statement &each)
{
  return each.is (action::barrier)
         || (each.is (action::assign) && is_shuffle (each.value));
}

/* Follows a kernel's code.  Something is divergent if it may differ among the
   work-items of a group.  */
class divergence
{
public:
  const statement *found = nullptr;

  /* IN_DIVERGENT says that only some work-items may run LIST.  */
  void
  scan (const statements &list, bool in_divergent)
  {
    for (const statement &each : list)
      {
        if (each.is (action::exit) && in_divergent)
          m_labels.insert (each.label);
        else if (waits_for_others (each) && in_divergent)
          found = &each;
        else if (each.is (action::assign) || each.is (action::count))
          note_store (each, in_divergent);
        if (!each.body.empty () || !each.otherwise.empty ())
          scan_inside (each, in_divergent);
      }
  }

private:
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

  /* Whether work-items may differ in what EACH stores, or in their way through
     it.  */
  bool
  diverges (const statement &each) const
  {
    return is_divergent (each.value) || is_divergent (each.limit)
           || is_divergent (each.step)
           || (each.is (action::block) && m_labels.count (each.label));
  }

  /* Either list of OWNER may be skipped, and a loop's may run again.  */
  void
  scan_inside (const statement &owner, bool in_divergent)
  {
    size_t known;
    do
      {
        known = m_variables.size () + m_labels.size ();
        bool divergent = in_divergent || diverges (owner);
        for (const statements *list : { &owner.body, &owner.otherwise })
          {
            expr_set before = m_variables;
            scan (*list, divergent);
            m_variables.merge (before);
          }
      }
    while (!owner.is (action::branch)
           && m_variables.size () + m_labels.size () > known);
  }

  void
  note_store (const statement &store, bool in_divergent)
  {
    expr root = root_of (store.target);
    if (is_in_buffer (store.target) || root->where == storage::shared)
      {
        if (!in_divergent && !is_divergent (store.target))
          found = &store;
      }
    else if (in_divergent || diverges (store)
             || (root != store.target && is_divergent (store.target)))
      m_variables.insert (root);
    else if (root == store.target)
      m_variables.erase (root);
  }

  expr_set m_variables;
  /* The labels of the blocks that only some work-items leave early.  */
  std::set<int> m_labels;
};

}

const statement *
find_unsynchronised (const statement &launch)
{
  divergence follower;
  const std::vector<expr> &sizes = launch.value->operands;
  for (size_t items = 1; items < sizes.size (); items += 2)
    if (!is_constant (sizes[items], 1))
      {
        follower.scan (launch.body, false);
        break;
      }
  return follower.found;
}

}

/* The private totals of a parallel loop's reductions, and how they are merged.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_TOTALS_H
#define STARPU_GCC_LOOPS_TOTALS_H

#include "loops/outline.h"
#include "loops/sharing.h"

namespace starpu_gcc::loops
{

/* The iterations are cut into blocks.  The child starts afresh for each, and
   leaves its totals in a record for that block. The parent then merges the
   records in their order, so the result does not depend on who ran which.  */
class block_totals
{
public:
  /* Have MOVER redirect what FOUND accumulates to variables of CHILD.  PRIVATES
     has the child's copies of locals.  */
  block_totals (const sharing &found, location_t where, outliner &mover,
                function_builder &child, const std::map<tree, tree> &privates);

  /* The size of a block's record.  It is 0 if the loop needs no blocks.  */
  size_t
  bytes () const
  {
    return m_bytes;
  }
  /* Whether the body now has statements that an inner parallel loop would not
     understand.  */
  bool
  has_bookkeeping () const
  {
    return m_has_bookkeeping;
  }

  /* The code before and after a block in the child, and for one block in the
     parent, given its RECORD's address.  */
  tree
  start () const
  {
    return in_sequence (m_start);
  }
  tree finish (tree record) const;
  tree merge (tree record) const;

  /* With exceptions, a record says how far its block came.  The child marks it
     as complete, and the parent discards those after the first that is not.  */
  enum
  {
    not_begun,
    begun,
    completed
  };
  tree
  progress (tree record) const
  {
    return kept (record, m_progress);
  }
  tree complete () const;
  tree discard (tree record) const;

private:
  /* A place, and the child's variables for its value and, unless the parent can
     name the place, its address.  */
  struct stand_in
  {
    tree place;
    tree value;
    tree address;
  };

  struct total
  {
    const use *first;
    /* The reduced place, and its companions.  */
    std::vector<stand_in> places{};
    /* Flags that say whether the block has changed the place, and whether it
       has met a NaN that discards the earlier value.  Either may be null.  */
    tree is_set = NULL_TREE;
    tree has_forgotten = NULL_TREE;
  };

  tree keep (tree variable, tree initial);
  tree kept (tree record, tree variable) const;
  stand_in redirect (const reduction &found, tree place, size_t companion);
  void add_reduction (const reduction &found,
                      const std::map<tree, tree> &privates);
  void add_histogram (const histogram &found);
  tree merge (const total &merged, tree record) const;

  location_t m_where;
  outliner &m_mover;
  function_builder &m_child;
  std::vector<tree> m_start;
  /* Where the child's variables are in the record.  */
  std::vector<std::pair<tree, size_t>> m_kept;
  size_t m_bytes = 0;
  std::vector<total> m_totals;
  /* The child's starpu_gcc_bins for each histogram, and its description.  */
  std::vector<std::pair<tree, tree>> m_bins;
  tree m_progress = NULL_TREE;
  bool m_has_bookkeeping = false;
};

}

#endif

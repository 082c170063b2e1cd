/* Moving part of a function into a new one.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_OUTLINE_H
#define STARPU_GCC_LOOPS_OUTLINE_H

#include "lowering/build.h"

namespace starpu_gcc::loops
{

/* Moves a region of a parent function into a child function.  The child's first
   parameter points to a record in the parent's frame, through which the two
   share variables.  */
class outliner
{
public:
  /* Prepare to move REGION from PARENT to CHILD.  The variables in SHARED, and
     aggregates, stay in the parent.  The child has copies of the others.  */
  outliner (tree parent, tree region, function_builder &child,
            std::set<tree> shared);

  /* In the child, let REPLACEMENT stand for the variable or the node ORIGINAL.
     It is used as it is.  */
  void
  replace (tree original, tree replacement)
  {
    m_replacements[original] = replacement;
  }
  /* In the child, replace the node ORIGINAL by what CHANGE makes of its
     copy.  */
  void wrap (tree original, std::function<tree (tree)> change);

  /* A new variable of the child that is like the parent's VARIABLE.  */
  tree twin (tree variable);
  /* In the child, the parent's own VARIABLE.  */
  tree original (tree variable);
  /* In the child, VALUE as the parent computes it before the call.  */
  tree pass (tree value);

  /* CODE, as part of the child.  */
  tree copy (tree code);

  /* Return the parent's record, and append the statements that fill it in to
     CODE.  Call this after everything has been copied.  */
  tree pack (std::vector<tree> &code);

private:
  tree copy_node_and_operands (tree t);
  bool is_callers_instance (tree decl) const;
  tree variable (tree decl);
  void adopt (tree decl);
  tree type_like (tree type);

  tree m_parent;
  function_builder &m_child;
  std::set<tree> m_shared;
  /* What the region declares, which moves to the child; and the nodes that the
     parent evaluates outside it.  */
  std::set<tree> m_inner;
  std::set<tree> m_outer_values;
  std::map<tree, tree> m_replacements;
  std::map<tree, std::vector<std::function<tree (tree)>>> m_wrappers;
  std::map<tree, tree> m_originals;
  /* The values in the record, with their offsets.  */
  std::vector<std::pair<tree, size_t>> m_passed;
  size_t m_size = 0;
};

}

#endif

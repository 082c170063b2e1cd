/* The test with which a sequential clone sees that an idle thread wants work.
   SPDX-License-Identifier: GPL-3.0-or-later

   The wrapper has the same effects as the clone, so all that the optimisers
   have concluded about that still holds.  */

#include "guards/polls.h"
#include "guards/emit.h"

namespace starpu_gcc::guards
{

namespace
{
constexpr const char *polled_attribute = "starpu polled";
}

tree
order_variable ()
{
  tree variable = declare_flag ("starpu_gcc_in_order");
  /* The variable is volatile because other threads change it.  */
  TREE_THIS_VOLATILE (variable) = TREE_SIDE_EFFECTS (variable) = 1;
  TREE_ADDRESSABLE (variable) = TREE_USED (variable) = 1;
  if (!has_attribute (variable, "untracked"))
    add_attribute (variable, "untracked");
  return variable;
}

void
mark_as_polled (tree clone, tree wrapper)
{
  add_attribute (clone, polled_attribute, wrapper);
  /* GCC must not clone the function: the poll needs its original parameters and
     its single entry.  */
  add_attribute (clone, "noclone");
}

bool
is_polled (tree function)
{
  return has_attribute (function, polled_attribute);
}

void
add_poll ()
{
  tree clone = current_function_decl;
  tree wrapper = attribute_value (clone, polled_attribute);
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);

  basic_block first
      = split_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  tree order = make_ssa_name (unsigned_char_type_node);
  gimple *load = gimple_build_assign (order, order_variable ());
  gimple_stmt_iterator position = gsi_start_bb (first);
  gsi_insert_after (&position, load, GSI_NEW_STMT);
  basic_block cold = insert_cond_bb (
      first, load,
      gimple_build_cond (EQ_EXPR, order,
                         build_zero_cst (unsigned_char_type_node), NULL_TREE,
                         NULL_TREE),
      profile_probability::very_unlikely ());

  auto_vec<tree> arguments;
  for (tree parm = DECL_ARGUMENTS (clone); parm; parm = DECL_CHAIN (parm))
    arguments.safe_push (get_or_create_ssa_default_def (cfun, parm));
  gcall *call = gimple_build_call_vec (wrapper, arguments);
  tree type = TREE_TYPE (DECL_RESULT (clone));
  tree result = VOID_TYPE_P (type) ? NULL_TREE : make_ssa_name (type);
  gimple_call_set_lhs (call, result);
  gimple_call_set_tail (call, true);
  gimple_call_set_nothrow (call, TREE_NOTHROW (clone));
  gimple_set_location (call, DECL_SOURCE_LOCATION (clone));
  position = gsi_start_bb (cold);
  gsi_insert_after (&position, call, GSI_NEW_STMT);
  gsi_insert_after (&position, gimple_build_return (result), GSI_NEW_STMT);
  remove_edge (single_succ_edge (cold));
  make_single_succ_edge (cold, EXIT_BLOCK_PTR_FOR_FN (cfun), 0);

  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
}

}

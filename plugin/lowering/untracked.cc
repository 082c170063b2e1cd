/* Calls of the library on `untracked' locks, atomics and other objects.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/untracked.h"

#include "guards/callees.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

/* Whether VALUE is part of an untracked variable or member, is its address, or
   is reached through one.  */
bool
untracked_calls::is_untracked (tree value) const
{
  for (; !DECL_P (value) && TREE_CODE (value) != SSA_NAME;
       value = TREE_OPERAND (value, 0))
    if (TREE_CODE (value) == COMPONENT_REF
        && has_attribute (TREE_OPERAND (value, 1), "untracked"))
      return true;
    else if (!handled_component_p (value) && TREE_CODE (value) != ADDR_EXPR
             && TREE_CODE (value) != MEM_REF)
      return false;
  return m_temporaries.count (value)
         || (VAR_P (value) && has_attribute (value, "untracked"));
}

void
untracked_calls::note_assignment (gassign *assignment)
{
  /* The macros of <stdatomic.h> have variables of their own.  */
  tree target = gimple_assign_lhs (assignment);
  if (POINTER_TYPE_P (TREE_TYPE (target))
      && (TREE_CODE (target) == SSA_NAME
          || (VAR_P (target) && DECL_NAME (target)
              && strncmp (IDENTIFIER_POINTER (DECL_NAME (target)), "__atomic_",
                          strlen ("__atomic_"))
                     == 0))
      && is_untracked (gimple_assign_rhs1 (assignment)))
    m_temporaries.insert (target);
}

bool
untracked_calls::suspend_guards (gimple_stmt_iterator *position, gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  tree result = gimple_call_lhs (call);
  if (!callee || !(fndecl_built_in_p (callee) || DECL_IN_SYSTEM_HEADER (callee))
      || guards::is_runtime_function (callee)
      || (gimple_call_flags (call)
          & (ECF_CONST | ECF_NORETURN | ECF_RETURNS_TWICE))
      || (result && !is_gimple_reg_type (TREE_TYPE (result))))
    return false;
  bool has_untracked = false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree each = gimple_call_arg (call, i);
        POINTER_TYPE_P (TREE_TYPE (each)) && is_untracked (each))
      has_untracked = true;
    else if (!is_gimple_reg_type (TREE_TYPE (each))
             || (POINTER_TYPE_P (TREE_TYPE (each)) && !integer_zerop (each)))
      return false;
  if (!has_untracked)
    return false;

  tree suspended
      = local_variable (current_function_decl, unsigned_type_node, "suspended");
  gcall *suspend
      = gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_suspend_guards), 0);
  gimple_call_set_lhs (suspend, suspended);
  gimple *copy = gimple_copy (call);
  if (result && TREE_CODE (result) == SSA_NAME)
    SSA_NAME_DEF_STMT (result) = copy;
  gimple_call_set_lhs (call, NULL_TREE);
  gimple_seq body = suspend;
  gimple_seq_add_stmt (
      &body, gimple_build_try (
                 copy,
                 gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_resume_guards),
                                    1, suspended),
                 GIMPLE_TRY_FINALLY));
  gsi_replace (position, gimple_build_bind (suspended, body, NULL_TREE), false);
  return true;
}

}

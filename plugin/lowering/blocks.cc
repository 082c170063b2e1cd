/* Telling the runtime of `try' blocks and `noexcept' functions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/blocks.h"

#include "generic/call-graph.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

/* By DECL_UID: the functions with a body that cannot rethrow.  */
std::unordered_set<unsigned> harmless_functions;
std::unordered_set<unsigned> defined_functions;

/* Whether CALLEE may rethrow, unless it has a body that shows otherwise.  */
bool
may_rethrow (tree callee)
{
  if (TREE_NOTHROW (callee) || harmless_functions.count (DECL_UID (callee)))
    return false;
  if (is_task (callee) || defined_functions.count (DECL_UID (callee)))
    return true;
  const char *name
      = DECL_NAME (callee) ? IDENTIFIER_POINTER (DECL_NAME (callee)) : "";
  return strncmp (name, "starpu_gcc_", strlen ("starpu_gcc_")) == 0
         || !(DECL_IN_SYSTEM_HEADER (callee) || DECL_ARTIFICIAL (callee)
              || DECL_IS_UNDECLARED_BUILTIN (callee));
}

bool
has_rethrowing_call (gimple_seq body)
{
  walk_stmt_info info = {};
  return walk_gimple_seq (
             body,
             [] (gimple_stmt_iterator *position, bool *is_handled,
                 walk_stmt_info *) {
               auto *call = dyn_cast<gcall *> (gsi_stmt (*position));
               *is_handled = call && !gimple_call_internal_p (call)
                             && (!gimple_call_fndecl (call)
                                 || may_rethrow (gimple_call_fndecl (call)));
               return *is_handled ? boolean_true_node
                                  : static_cast<tree> (NULL_TREE);
             },
             nullptr, &info)
         != nullptr;
}

gimple *
located (gimple *statement, location_t where)
{
  gimple_set_location (statement, where);
  return statement;
}

}

void
find_rethrowing_functions ()
{
  if (!flag_exceptions || !c_dialect_cxx ())
    return;
  std::vector<tree> functions;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (has_body (node->decl) && !is_task (node->decl)
        && !TREE_NOTHROW (node->decl))
      {
        functions.push_back (node->decl);
        defined_functions.insert (DECL_UID (node->decl));
      }

  harmless_functions = defined_functions;
  call_graph calls;
  std::vector<tree> rethrowing;
  for (tree function : functions)
    if (find_tree (DECL_SAVED_TREE (function), [&] (tree t) {
          if (TREE_CODE (t) == CALL_EXPR)
            return CALL_EXPR_FN (t) && !get_callee_fndecl (t);
          if (TREE_CODE (t) != FUNCTION_DECL)
            return TREE_CODE (t) == OBJ_TYPE_REF;
          calls.add_call (function, t);
          return may_rethrow (t);
        }))
      rethrowing.push_back (function);
  for (tree each : calls.reaching (rethrowing))
    harmless_functions.erase (DECL_UID (each));
}

void
bracket_block (gtry *block)
{
  gimple *handler = gimple_seq_first_stmt (gimple_try_cleanup (block));
  /* A coroutine is resumed by a jump into its blocks.  */
  if (gimple_try_kind (block) != GIMPLE_TRY_CATCH || !handler
      || cfun->coroutine_component || !c_dialect_cxx ())
    return;
  bool catches = is_a<gcatch *> (handler);
  bool forbids = (is_a<geh_mnt *> (handler) || is_a<geh_filter *> (handler))
                 && !DECL_IN_SYSTEM_HEADER (current_function_decl);
  if (!(catches || forbids) || !has_rethrowing_call (gimple_try_eval (block)))
    return;

  location_t where = gimple_location (block);
  if (where == UNKNOWN_LOCATION)
    where = DECL_SOURCE_LOCATION (current_function_decl);
  tree outer
      = local_variable (current_function_decl, uint64_type_node, "outer");
  gcall *enter
      = gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_enter_block), 0);
  gimple_call_set_lhs (enter, outer);
  gimple_seq leave = located (
      gimple_build_call (RUNTIME_FUNCTION (starpu_gcc_leave_block), 1, outer),
      where);
  if (catches)
    leave = gimple_build_eh_else (
        located (gimple_build_call (
                     RUNTIME_FUNCTION (starpu_gcc_wait_for_block), 3,
                     file_constant (where), line_constant (where), outer),
                 where),
        leave);

  gimple_seq body = located (enter, where);
  gimple_seq_add_stmt (&body, gimple_build_try (gimple_try_eval (block), leave,
                                                GIMPLE_TRY_FINALLY));
  gimple_try_set_eval (block, gimple_build_bind (outer, body, NULL_TREE));
}

}

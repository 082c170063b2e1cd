/* The sequential clones of tasks that call tasks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/middle-end.h"

#include "arguments.h"
#include "footprints/effects.h"
#include "guards/polls.h"
#include "lowering/body.h"
#include "lowering/build.h"
#include "lowering/clones.h"
#include "lowering/runtime.h"

#include "stor-layout.h"
#include "tree-inline.h"
#include "tree-nested.h"

namespace starpu_gcc
{

namespace
{

constexpr const char *sequential_attribute = "starpu sequential body";
constexpr const char *clone_attribute = "starpu clone";

bool
has_openmp (tree body)
{
  return find_tree (body, [] (tree t) {
    const char *code = get_tree_code_name (TREE_CODE (t));
    return strncmp (code, "omp_", 4) == 0 || strncmp (code, "oacc_", 5) == 0;
  });
}

/* Whether other functions or static data may lead into the frame of
   FUNCTION.  */
bool
is_unique (tree function)
{
  cgraph_node *node = cgraph_node::get (function);
  return (node && first_nested_function (node))
         || find_tree (DECL_SAVED_TREE (function), [] (tree t) {
              return (TREE_CODE (t) == GOTO_EXPR
                      && TREE_CODE (TREE_OPERAND (t, 0)) != LABEL_DECL)
                     || (TREE_CODE (t) == ADDR_EXPR
                         && TREE_CODE (TREE_OPERAND (t, 0)) == LABEL_DECL);
            });
}

bool
may_run_as_plain_call (const task &owner)
{
  return !settings.check && flag_hosted && !DECL_EXTERNAL (owner.function)
         && !has_attribute (owner.function, "weak")
         && !has_attribute (owner.function, "always_inline")
         && !owner.implementations.empty ()
         && owner.implementations[0].function == owner.function
         && !owner.implementations[0].native;
}

/* A test would stop GCC from inlining such a function in itself, which often
   doubles its speed.  So that is added after optimisation.  */
bool
is_polled_late (tree function)
{
  auto is_register = [] (tree decl) {
    return is_gimple_reg_type (TREE_TYPE (decl)) && !TREE_ADDRESSABLE (decl)
           && !DECL_BY_REFERENCE (decl) && !TREE_THIS_VOLATILE (decl)
           && TREE_CODE (TREE_TYPE (decl)) != COMPLEX_TYPE;
  };
  for (tree parm = DECL_ARGUMENTS (function); parm; parm = DECL_CHAIN (parm))
    if (!is_register (parm))
      return false;
  return opt_for_fn (function, optimize) > 1 && !flag_lto
         && (VOID_TYPE_P (TREE_TYPE (DECL_RESULT (function)))
             || is_register (DECL_RESULT (function)))
         && !find_tree (DECL_SAVED_TREE (function), [=] (tree t) {
              return TREE_CODE (t) == CALL_EXPR
                     && get_callee_fndecl (t) != function
                     && !is_call_of (t, "starpu_gcc_wait_in_task")
                     && !is_call_of (t, "__builtin_unreachable");
            });
}

/* The copies are not inlined instances of anything, as far as a debugger is
   concerned.  */
tree
copy_local (tree decl, copy_body_data *copying)
{
  tree copy = copy_decl_no_change (decl, copying);
  if (TREE_CODE (copy) != TYPE_DECL && TREE_CODE (copy) != CONST_DECL)
    DECL_ABSTRACT_ORIGIN (copy) = NULL_TREE;
  return copy;
}

/* Give CLONE the parameters and the result of FUNCTION, and return a copy of
   its statements.  */
tree
copy_body (tree function, tree clone)
{
  hash_map<tree, tree> copies;
  copy_body_data copying = {};
  copying.src_fn = function;
  copying.dst_fn = clone;
  copying.src_cfun = DECL_STRUCT_FUNCTION (function);
  copying.decl_map = &copies;
  copying.copy_decl = copy_local;
  copying.transform_call_graph_edges = CB_CGE_DUPLICATE;
  copying.transform_new_cfg = true;

  tree *link = &DECL_ARGUMENTS (clone);
  for (tree parm = DECL_ARGUMENTS (function); parm; parm = DECL_CHAIN (parm))
    link = &DECL_CHAIN (*link = remap_decl (parm, &copying));
  *link = NULL_TREE;
  DECL_RESULT (clone) = remap_decl (DECL_RESULT (function), &copying);

  /* GCC looks at the result as the user has declared it.  */
  tree result = DECL_RESULT (clone);
  tree type = TREE_TYPE (result);
  if (DECL_BY_REFERENCE (result))
    TREE_TYPE (result) = TREE_TYPE (type);
  push_struct_function (clone);
  TREE_TYPE (result) = type;
  relayout_decl (result);

  tree body = DECL_SAVED_TREE (function);
  walk_tree (&body, copy_tree_body_r, &copying, nullptr);
  walk (body, [] (tree t) {
    if (TREE_CODE (t) == BIND_EXPR && BIND_EXPR_BLOCK (t))
      BLOCK_ABSTRACT_ORIGIN (BIND_EXPR_BLOCK (t)) = NULL_TREE;
    return true;
  });
  cfun->function_start_locus = copying.src_cfun->function_start_locus;
  cfun->function_end_locus = copying.src_cfun->function_end_locus;
  cfun->language = copying.src_cfun->language;
  cfun->last_clique = copying.src_cfun->last_clique;
  pop_cfun ();
  return body;
}

}

void
mark_parents (const std::vector<task> &tasks)
{
  for (const task &each : tasks)
    if (each.emitted && has_body (each.function) && !settings.check
        && flag_hosted && footprints::effects_of (each.function).calls_task
        && !has_openmp (DECL_SAVED_TREE (each.function)))
      add_attribute (each.function, parent_attribute);
}

tree
define_clone (const task &owner)
{
  tree function = owner.function;
  if (!has_attribute (function, parent_attribute)
      || !may_run_as_plain_call (owner) || is_unique (function))
    return NULL_TREE;

  tree clone = declare_body (function, "clone");
  DECL_ATTRIBUTES (clone)
      = remove_attribute (parent_attribute, DECL_ATTRIBUTES (clone));
  DECL_DECLARED_INLINE_P (clone) = DECL_DECLARED_INLINE_P (function);
  DECL_NO_INLINE_WARNING_P (clone) = 1;
  tree body = copy_body (function, clone);
  bool is_late = is_polled_late (function);
  add_attribute (clone, clone_attribute,
                 is_late ? integer_zero_node : integer_one_node);
  if (is_late)
    guards::mark_as_polled (clone, function);
  else
    body = in_sequence ({ forward_if_in_order (clone, false, function), body });

  tree block = DECL_INITIAL (clone) = make_node (BLOCK);
  BLOCK_SUPERCONTEXT (block) = clone;
  TREE_USED (block) = 1;
  DECL_SAVED_TREE (clone)
      = build3 (BIND_EXPR, void_type_node, NULL_TREE, body, block);
  TREE_SIDE_EFFECTS (DECL_SAVED_TREE (clone)) = 1;
  cgraph_node::finalize_function (clone, true);
  return clone;
}

void
set_sequential_body (const task &owner, tree body)
{
  if (may_run_as_plain_call (owner))
    add_attribute (owner.function, sequential_attribute, body);
}

tree
sequential_body (tree task)
{
  return attribute_value (task, sequential_attribute);
}

bool
is_clone (tree function)
{
  return has_attribute (function, clone_attribute);
}

bool
begins_with_poll (tree function)
{
  return attribute_value (function, clone_attribute) == integer_one_node;
}

tree
forward_if_in_order (tree function, bool in_order, tree callee)
{
  location_t where = DECL_SOURCE_LOCATION (function);
  std::vector<tree> arguments;
  for (tree parm = DECL_ARGUMENTS (function); parm; parm = DECL_CHAIN (parm))
    arguments.push_back (parm);
  tree order = guards::order_variable ();
  if (flag_sanitize & SANITIZE_THREAD)
    order = build_call_expr (builtin_decl_explicit (BUILT_IN_ATOMIC_LOAD_1), 2,
                             build_fold_addr_expr (order), integer_zero_node);
  tree test
      = fold_convert (long_integer_type_node,
                      build2 (in_order ? NE_EXPR : EQ_EXPR, boolean_type_node,
                              order, build_zero_cst (TREE_TYPE (order))));
  if (!in_order)
    test = build_call_expr (builtin_decl_explicit (BUILT_IN_EXPECT), 2, test,
                            build_zero_cst (long_integer_type_node));
  return build3_loc (
      where, COND_EXPR, void_type_node,
      build2 (NE_EXPR, boolean_type_node, test,
              build_zero_cst (long_integer_type_node)),
      return_value (function, call_as_declared (where, callee, arguments)),
      void_node);
}

}

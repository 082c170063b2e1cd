/* The statements of a guard.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/emit.h"

#include "generic/calls.h"

#include "builtins.h"
#include "file-prefix-map.h"
#include "gimplify-me.h"
#include "output.h"

namespace starpu_gcc::guards
{

namespace
{

tree flag_decl;
tree guard_decl;
/* What `declare_function' and `declare_flag' have declared.  */
tree declarations;

const ggc_root_tab roots[] = {
  { &flag_decl, 1, sizeof (tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node },
  { &guard_decl, 1, sizeof (tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node },
  { &declarations, 1, sizeof (tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node },
  LAST_GGC_ROOT_TAB
};

/* Make DECL one of the runtime library's, whatever -fvisibility says.  */
tree
from_runtime (tree decl)
{
  TREE_PUBLIC (decl) = DECL_EXTERNAL (decl) = DECL_ARTIFICIAL (decl) = 1;
  DECL_IGNORED_P (decl) = DECL_VISIBILITY_SPECIFIED (decl) = 1;
  DECL_VISIBILITY (decl) = VISIBILITY_DEFAULT;
  SET_DECL_ASSEMBLER_NAME (decl, DECL_NAME (decl));
  return decl;
}

void
declare_runtime ()
{
  if (flag_decl)
    return;
  flag_decl = declare_flag ("starpu_gcc_pending");
  guard_decl = declare_function (
      "starpu_gcc_guard",
      build_function_type_list (void_type_node, sizetype, sizetype,
                                unsigned_type_node, const_ptr_type_node,
                                NULL_TREE));
}

/* Whether ANNOUNCED is made by a call of free or of the library's `delete'.
   The guard may then take over the block, and leave a null pointer to free.  */
bool
frees_block (const use &announced)
{
  auto *call = safe_dyn_cast<gcall *> (announced.origin);
  tree callee = call ? gimple_call_fndecl (call) : NULL_TREE;
  return announced.action == STARPU_GCC_FREE
         || announced.action == STARPU_GCC_DELETE
         || (announced.action == STARPU_GCC_END_LIFE && callee
             && DECL_IS_OPERATOR_DELETE_P (callee)
             && operand_equal_p (announced.base,
                                 as_size (gimple_call_arg (call, 0))));
}

tree
free_guard_function ()
{
  return declare_function (
      "starpu_gcc_guard_free",
      build_function_type (ptr_type_node,
                           TYPE_ARG_TYPES (TREE_TYPE (guard_decl))));
}

void
set_freed_pointer (gcall *freeing, tree pointer)
{
  gimple_call_set_arg (freeing, 0, pointer);
  update_stmt (freeing);
}

/* The program's own line for STATEMENT, which may be null or be inlined from a
   library's header.  */
location_t
place_in_program (gimple *statement)
{
  location_t where = statement ? gimple_location (statement) : UNKNOWN_LOCATION;
  for (tree block = statement ? gimple_block (statement) : NULL_TREE;
       block && TREE_CODE (block) == BLOCK
       && (LOCATION_LOCUS (where) == UNKNOWN_LOCATION
           || in_system_header_at (where));
       block = BLOCK_SUPERCONTEXT (block))
    if (inlined_function_outer_scope_p (block))
      where = BLOCK_SOURCE_LOCATION (block);
  /* The `return' that C adds to `main' is built in.  */
  if (LOCATION_LOCUS (where) <= BUILTINS_LOCATION)
    where = cfun->function_end_locus;
  return LOCATION_LOCUS (where) != UNKNOWN_LOCATION
             ? where
             : DECL_SOURCE_LOCATION (current_function_decl);
}

/* What the report is to call the function that ANNOUNCED is made for.  */
std::string
callee_name (const use &announced)
{
  auto *call = safe_dyn_cast<gcall *> (announced.origin);
  tree callee = call ? gimple_call_fndecl (call) : NULL_TREE;
  if (!callee || !DECL_NAME (callee) || announced.action == STARPU_GCC_RETURN
      || announced.action == STARPU_GCC_POP_STACK
      || announced.action == STARPU_GCC_UNWIND)
    return "";
  std::string name = IDENTIFIER_POINTER (DECL_NAME (callee));
  /* C++ has such names for constructors and destructors.  */
  if (name.rfind ("__ct", 0) == 0 || name.rfind ("__dt", 0) == 0)
    return lang_hooks.decl_printable_name (callee, 0);
  return name_without_builtin (callee);
}

/* TEXT as a constant.  It is laid out now, while -Wlarger-than can be kept from
   speaking of what the program cannot change.  */
tree
quiet_literal (const std::string &text)
{
  tree literal = build_string_literal (text.size () + 1, text.c_str ());
  HOST_WIDE_INT largest
      = std::exchange (warn_larger_than_size, HOST_WIDE_INT_MAX);
  output_constant_def (get_base_address (TREE_OPERAND (literal, 0)), true);
  warn_larger_than_size = largest;
  return literal;
}

}

gimple_seq
announce (const use &announced, tree function)
{
  expanded_location where
      = expand_location (place_in_program (announced.origin));
  std::string text = (where.file ? remap_macro_filename (where.file) : "")
                     + ('\0' + callee_name (announced));
  gimple_seq statements = nullptr;
  auto computed = [&] (tree value) {
    gimple_seq added = nullptr;
    value = force_gimple_operand (
        rewrite_to_non_trapping_overflow (unshare_expr (value)), &added, true,
        NULL_TREE);
    gimple_seq_add_seq (&statements, added);
    return value;
  };
  tree address = computed (announced.address ());
  tree size = computed (announced.size);
  unsigned code
      = announced.action
        + static_cast<unsigned> (STARPU_GCC_ACTION_LIMIT) * where.line;
  gimple_seq_add_stmt (
      &statements, gimple_build_call (function, 4, address, size,
                                      build_int_cstu (unsigned_type_node, code),
                                      quiet_literal (text)));
  if (announced.origin)
    gimple_seq_set_location (statements, gimple_location (announced.origin));
  return statements;
}

tree
declare_function (const char *name, tree type)
{
  if (tree found = purpose_member (get_identifier (name), declarations))
    return TREE_VALUE (found);
  tree function = from_runtime (build_fn_decl (name, type));
  /* A call of a `leaf' function needs no abnormal edge in a function that calls
     setjmp.  */
  DECL_ATTRIBUTES (function)
      = tree_cons (get_identifier ("leaf"), NULL_TREE, NULL_TREE);
  declarations = tree_cons (DECL_NAME (function), function, declarations);
  return function;
}

tree
declare_flag (const char *name)
{
  if (tree found = purpose_member (get_identifier (name), declarations))
    return TREE_VALUE (found);
  tree flag = from_runtime (build_decl (BUILTINS_LOCATION, VAR_DECL,
                                        get_identifier (name),
                                        unsigned_char_type_node));
  /* The general model would make each test a call.  */
  set_decl_tls_model (flag, TLS_MODEL_INITIAL_EXEC);
  declarations = tree_cons (DECL_NAME (flag), flag, declarations);
  return flag;
}

void
register_roots (const char *plugin)
{
  register_callback (plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                     const_cast<ggc_root_tab *> (roots));
}

gimple_seq
test_flag (int bits)
{
  declare_runtime ();
  tree type = TREE_TYPE (flag_decl);
  tree value = make_ssa_name (type);
  tree chosen = make_ssa_name (type);
  gimple_seq statements = nullptr;
  gimple_seq_add_stmt (&statements, gimple_build_assign (value, flag_decl));
  gimple_seq_add_stmt (&statements,
                       gimple_build_assign (chosen, BIT_AND_EXPR, value,
                                            build_int_cst (type, bits)));
  gimple_seq_add_stmt (&statements, gimple_build_cond (NE_EXPR, chosen,
                                                       build_zero_cst (type),
                                                       NULL_TREE, NULL_TREE));
  return statements;
}

void
emit_guard (const use_list &uses, gimple *marker, bool needs_test)
{
  declare_runtime ();
  gimple_seq calls = nullptr;
  gcall *freeing = nullptr;
  tree left_to_free = NULL_TREE;
  for (const use &each : uses)
    if (!frees_block (each))
      gimple_seq_add_seq (&calls, announce (each, guard_decl));
    else
      {
        freeing = as_a<gcall *> (each.origin);
        gimple_seq_add_seq (&calls, announce (each, free_guard_function ()));
        left_to_free = make_ssa_name (ptr_type_node);
        gimple_call_set_lhs (as_a<gcall *> (gimple_seq_last_stmt (calls)),
                             left_to_free);
      }
  gimple_stmt_iterator position = gsi_for_stmt (marker);
  if (!needs_test)
    {
      if (freeing)
        set_freed_pointer (freeing, left_to_free);
      gsi_insert_seq_before (&position, calls, GSI_SAME_STMT);
      gsi_remove (&position, true);
      return;
    }
  bool ends_local
      = std::any_of (uses.begin (), uses.end (), [] (const use &each) {
          return each.action == STARPU_GCC_POP_STACK
                 || (each.action == STARPU_GCC_END_LIFE
                     && !is_gimple_call (each.origin));
        });
  gimple_seq test
      = test_flag (STARPU_GCC_PENDING_CALLS
                   | (ends_local ? STARPU_GCC_PENDING_REGISTRATIONS : 0));
  gimple_stmt_iterator last = gsi_last (test);
  gimple *branch = gsi_stmt (last);
  gsi_remove (&last, false);
  gsi_insert_seq_before (&position, test, GSI_SAME_STMT);
  basic_block cold = insert_cond_bb (gimple_bb (marker), marker, branch,
                                     profile_probability::very_unlikely ());
  position = gsi_for_stmt (marker);
  gsi_remove (&position, true);

  position = gsi_start_bb (cold);
  gsi_insert_seq_after (&position, calls, GSI_CONTINUE_LINKING);
  if (!freeing)
    return;
  gphi *chosen
      = create_phi_node (make_ssa_name (ptr_type_node), single_succ (cold));
  for (edge each : *single_succ (cold)->preds)
    add_phi_arg (
        chosen, each->src == cold ? left_to_free : gimple_call_arg (freeing, 0),
        each, UNKNOWN_LOCATION);
  set_freed_pointer (freeing, gimple_phi_result (chosen));
}

}

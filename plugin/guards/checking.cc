/* The pass that checks each access, for the checking build.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/middle-end.h"

#include "guards/checking.h"
#include "guards/callees.h"
#include "guards/emit.h"
#include "guards/library.h"

#include "context.h"
#include "gimplify-me.h"

namespace starpu_gcc::guards
{

namespace
{

constexpr const char *checked_attribute = "starpu checked";

/* Whether STATEMENT works on what the library keeps for itself: a smart
   pointer's count, or the inside of a stream.  */
bool
is_librarys_own (gimple *statement)
{
  const char *file = LOCATION_FILE (gimple_location (statement));
  for (const char *pattern :
       { "*/ext/atomicity.h", "*/bits/shared_ptr_base.h", "*/bits/stdio.h",
         "*/bits/ios_base.h", "*/bits/basic_ios.h", "*/bits/locale_facets.h",
         "*/iomanip", "*/?stream", "*/streambuf" })
    if (file && fnmatch (pattern, file, 0) == 0)
      return true;
  return false;
}

bool
is_checked (const use &made)
{
  return made.action <= STARPU_GCC_WRITE_TEXT
         && made.action != STARPU_GCC_POP_STACK
         && made.action != STARPU_GCC_PRINT_LIST
         && !gimple_clobber_p (made.origin);
}

/* Check MADE.  A plain access remembers the addresses that its last check has
   allowed, in two variables that ENTRY clears.  */
void
add_check (const use &made, gimple_seq &entry)
{
  tree check = declare_function (
      "starpu_gcc_check", build_function_type_list (
                              sizetype, sizetype, sizetype, unsigned_type_node,
                              const_ptr_type_node, NULL_TREE));
  gimple_seq statements = announce (made, check);
  gimple_stmt_iterator position = gsi_for_stmt (made.origin);
  if (!made.is_access () || TREE_CODE (made.size) != INTEGER_CST
      || cfun->calls_setjmp || cfun->has_nonlocal_label)
    return gsi_insert_seq_before (&position, statements, GSI_SAME_STMT);

  gimple_stmt_iterator last = gsi_last (statements);
  gimple *call = gsi_stmt (last);
  gsi_remove (&last, false);
  tree lowest = create_tmp_reg (sizetype, "lowest");
  tree span = create_tmp_reg (sizetype, "span");
  for (tree each : { lowest, span })
    gimple_seq_add_stmt (&entry, gimple_build_assign (each, size_zero_node));
  gimple *distance = gimple_build_assign (make_ssa_name (sizetype), MINUS_EXPR,
                                          gimple_call_arg (call, 0), lowest);
  gimple_seq_add_stmt (&statements, distance);
  gsi_insert_seq_before (&position, statements, GSI_SAME_STMT);
  basic_block cold = insert_cond_bb (
      gimple_bb (distance), distance,
      gimple_build_cond (GE_EXPR, gimple_assign_lhs (distance), span, NULL_TREE,
                         NULL_TREE),
      profile_probability::very_unlikely ());

  gimple *ask = gimple_build_call (
      declare_function ("starpu_gcc_checked_span",
                        build_function_type_list (sizetype, NULL_TREE)),
      0);
  gimple_call_set_lhs (call, lowest);
  gimple_call_set_lhs (ask, span);
  position = gsi_start_bb (cold);
  gsi_insert_after (&position, call, GSI_NEW_STMT);
  gsi_insert_after (&position, ask, GSI_NEW_STMT);
}

/* Tell the runtime of the memory that CALL gives the program, if it does.  */
void
note_allocation (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!callee || !DECL_NAME (callee) || gimple_call_noreturn_p (call))
    return;
  std::string name = plain_name (callee);
  tree result = gimple_call_lhs (call);
  tree size = size_zero_node;
  starpu_gcc_shape shape = STARPU_GCC_HEAP_BLOCK;
  gimple_seq statements = nullptr;
  if (name == "posix_memalign")
    {
      result = make_ssa_name (ptr_type_node);
      gimple_seq_add_stmt (
          &statements,
          gimple_build_assign (
              result, fold_build2 (MEM_REF, ptr_type_node,
                                   unshare_expr (gimple_call_arg (call, 0)),
                                   build_int_cst (ptr_type_node, 0))));
      size = gimple_call_arg (call, 2);
    }
  else if (name == "getenv" || name == "strerror")
    shape = STARPU_GCC_C_STRING;
  else if (name == "mmap")
    size = gimple_call_arg (call, 1);
  else if (name == "__cxa_allocate_exception"
           || (DECL_IS_OPERATOR_NEW_P (callee) && name != "_ZnwmPv"
               && name != "_ZnamPv"))
    size = gimple_call_arg (call, 0);

  else if (result && AGGREGATE_TYPE_P (TREE_TYPE (result))
           && (name.find ("3strEv") != std::string::npos
               || name.find ("6substrE") != std::string::npos))
    {
      result = build_fold_addr_expr (result);
      shape = STARPU_GCC_TEXT;
    }
  else if (const known_function *known = find_known (callee);
           known && name.rfind ("string::9_M_create", 0) != 0
           && (strchr (known->arguments, 'T')
               || name.rfind ("string::C", 0) == 0
               || name.rfind ("string::12_M_construct", 0) == 0)
           && name.rfind ("string::D", 0) != 0
           && name.find ("_M_dispose") == std::string::npos)
    {
      result = gimple_call_arg (call, name.rfind ("string::", 0) == 0
                                          ? 0
                                          : strchr (known->arguments, 'T')
                                                - known->arguments);
      shape = STARPU_GCC_TEXT;
    }
  else if (name.rfind ("string::9_M_create", 0) != 0 && name != "realloc"
           && name != "reallocarray" && name != "memalign"
           && (!DECL_IS_MALLOC (callee) || !fndecl_built_in_p (callee)
               || name.rfind ("alloca", 0) == 0))
    return;
  if (!result || !POINTER_TYPE_P (TREE_TYPE (result)))
    return;

  auto computed = [&] (tree value) {
    gimple_seq added = nullptr;
    value = force_gimple_operand (as_size (unshare_expr (value)), &added, true,
                                  NULL_TREE);
    gimple_seq_add_seq (&statements, added);
    return value;
  };
  tree address = computed (result);
  size = computed (size);
  gimple_seq_add_stmt (
      &statements,
      gimple_build_call (
          declare_function (
              "starpu_gcc_note_block",
              build_function_type_list (void_type_node, sizetype, sizetype,
                                        integer_type_node, NULL_TREE)),
          3, address, size, build_int_cst (integer_type_node, shape)));
  gimple_stmt_iterator position = gsi_for_stmt (call);
  if (!stmt_ends_bb_p (call))
    gsi_insert_seq_after (&position, statements, GSI_SAME_STMT);
  else if (edge next = find_fallthru_edge (gimple_bb (call)->succs))
    gsi_insert_seq_on_edge_immediate (next, statements);
}

void
check_function ()
{
  std::vector<gimple *> statements;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
  for (gimple_stmt_iterator i = gsi_start_bb (block); !gsi_end_p (i);
       gsi_next (&i))
    statements.push_back (gsi_stmt (i));
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);

  gimple_seq entry = nullptr;
  /* Backwards, so that each split moves few statements.  */
  for (auto each = statements.rbegin (); each != statements.rend (); ++each)
    {
      if (auto *call = dyn_cast<gcall *> (*each))
        note_allocation (call);
      if (is_librarys_own (*each)
          || (is_gimple_call (*each)
              && (gimple_call_flags (*each) & ECF_RETURNS_TWICE)))
        continue;
      for (use made : uses_of (*each))
        if (made.origin = *each; is_checked (made))
          add_check (made, entry);
    }
  gsi_insert_seq_on_edge_immediate (
      single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)), entry);
  if (current_loops)
    loops_state_set (LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming (cfun);
}

const pass_data check_pass_data = { GIMPLE_PASS,
                                    "starpu_checks",
                                    OPTGROUP_NONE,
                                    TV_NONE,
                                    PROP_ssa | PROP_cfg,
                                    0,
                                    0,
                                    0,
                                    0 };

class check_pass : public gimple_opt_pass
{
public:
  check_pass () : gimple_opt_pass (check_pass_data, g) {}

  bool
  gate (function *current) override
  {
    return has_attribute (current->decl, checked_attribute);
  }

  unsigned
  execute (function *) override
  {
    check_function ();
    return TODO_update_ssa | TODO_cleanup_cfg;
  }
};

}

void
register_check_pass (const char *plugin)
{
  register_pass_info position
      = { new check_pass, "ehdisp", 1, PASS_POS_INSERT_BEFORE };
  register_callback (plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

void
mark_as_checked (tree function)
{
  if (!has_attribute (function, checked_attribute)
      && !has_attribute (function, "naked")
      && !is_untracked_function (function))
    /* Forbid cloning.  GCC may move a clone's loads into its caller, which
       would then read memory that the function itself would not have read.  */
    for (const char *name : { checked_attribute, "noclone" })
      DECL_ATTRIBUTES (function) = tree_cons (get_identifier (name), NULL_TREE,
                                              DECL_ATTRIBUTES (function));
}

}

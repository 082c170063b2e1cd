/* Changes to a function that give all its guards a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/preparation.h"

#include "guards/callees.h"
#include "guards/library.h"

namespace starpu_gcc::guards
{

namespace
{

template <typename Predicate>
std::vector<gcall *>
calls_where (Predicate matches)
{
  std::vector<gcall *> found;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
  for (auto i = gsi_start_bb (block); !gsi_end_p (i); gsi_next (&i))
    if (auto *call = dyn_cast<gcall *> (gsi_stmt (i)); call && matches (call))
      found.push_back (call);
  return found;
}

/* Whether an exception can leave the function at CALL with calls pending.  */
bool
may_unwind_unguarded (gcall *call)
{
  if (!stmt_can_throw_external (cfun, call) || gimple_call_tail_p (call))
    return false;
  tree callee = gimple_call_fndecl (call);
  const known_function *known = callee ? find_known (callee) : nullptr;
  return !(known && known->action)
         && !(callee && is_runtime_function (callee)
              && !has_name (callee, "starpu_gcc_call"));
}

/* A new block that goes on unwinding, as a cleanup with nothing to do would. */
eh_landing_pad
make_landing_pad ()
{
  basic_block block = create_empty_bb (EXIT_BLOCK_PTR_FOR_FN (cfun)->prev_bb);
  block->count = profile_count::zero ();
  add_bb_to_loop (block, current_loops->tree_root);
  eh_region region = gen_eh_region_cleanup (nullptr);
  eh_landing_pad pad = gen_eh_landing_pad (region);
  pad->post_landing_pad = gimple_block_label (block);
  EH_LANDING_PAD_NR (pad->post_landing_pad) = pad->index;

  gcall *fetch
      = gimple_build_call (builtin_decl_implicit (BUILT_IN_EH_POINTER), 1,
                           build_int_cst (integer_type_node, region->index));
  tree exception = make_ssa_name (ptr_type_node);
  gimple_call_set_lhs (fetch, exception);
  gcall *resume = gimple_build_call (
      builtin_decl_implicit (BUILT_IN_UNWIND_RESUME), 1, exception);
  gimple_call_set_ctrl_altering (resume, true);
  gimple_stmt_iterator position = gsi_last_bb (block);
  gsi_insert_after (&position, fetch, GSI_NEW_STMT);
  gsi_insert_after (&position, resume, GSI_NEW_STMT);
  return pad;
}

}

bool
separate_results ()
{
  std::vector<gcall *> calls = calls_where ([] (gcall *call) {
    tree result = gimple_call_lhs (call);
    return result && may_submit (call) && !gimple_call_return_slot_opt_p (call)
           && !gimple_call_must_tail_p (call) && may_be_in_use (result)
           && !TREE_ADDRESSABLE (TREE_TYPE (result))
           && int_size_in_bytes (TREE_TYPE (result)) > 0;
  });
  for (gcall *call : calls)
    {
      tree result = gimple_call_lhs (call);
      tree type = TYPE_MAIN_VARIANT (TREE_TYPE (result));
      tree copy = is_gimple_reg_type (type) ? make_ssa_name (type)
                                            : create_tmp_var (type);
      gimple *store = gimple_build_assign (result, copy);
      gimple_set_location (store, gimple_location (call));
      gimple_call_set_lhs (call, copy);
      gimple_call_set_tail (call, false);
      update_stmt (call);
      gimple_stmt_iterator position = gsi_for_stmt (call);
      if (!stmt_ends_bb_p (call))
        gsi_insert_after (&position, store, GSI_NEW_STMT);
      else if (edge next = find_fallthru_edge (gimple_bb (call)->succs))
        gsi_insert_on_edge_immediate (next, store);
    }
  return !calls.empty ();
}

bool
catch_unwinding ()
{
  if (!flag_exceptions || TREE_NOTHROW (current_function_decl)
      || is_task (current_function_decl))
    return false;
  std::vector<gcall *> calls = calls_where (may_unwind_unguarded);
  if (calls.empty ())
    return false;
  eh_landing_pad pad = make_landing_pad ();
  basic_block handler = label_to_block (cfun, pad->post_landing_pad);
  /* Backwards, so that each split moves few statements.  */
  for (auto each = calls.rbegin (); each != calls.rend (); ++each)
    {
      basic_block block = gimple_bb (*each);
      if (!stmt_ends_bb_p (*each))
        split_block (block, *each);
      add_stmt_to_eh_lp (*each, pad->index);
      make_edge (block, handler, EDGE_EH)->probability
          = profile_probability::never ();
    }
  return true;
}

}

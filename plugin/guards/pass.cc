/* The pass that makes host code wait for the calls that it conflicts with.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/callees.h"

#include "guards/emit.h"
#include "guards/notes.h"
#include "guards/pass.h"
#include "guards/preparation.h"
#include "guards/versions.h"
#include "guards/polls.h"

#include "context.h"

namespace starpu_gcc::guards
{

namespace
{

void
update_virtual_operands ()
{
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
}

void
prepare_function ()
{
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);
  if (!is_quiet (current_function_decl))
    {
      bool has_separated = separate_results ();
      if (catch_unwinding () || has_separated)
        update_virtual_operands ();
    }
  /* The first block must run once, and may get the guard of the entry.  */
  split_edge (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
}

guard_plan
analyze_function ()
{
  scev_initialize ();
  calculate_dominance_info (CDI_DOMINATORS);
  add_noreturn_fake_exit_edges ();
  connect_infinite_loops_to_exit ();
  calculate_dominance_info (CDI_POST_DOMINATORS);
  remove_fake_exit_edges ();
  guard_plan plan = plan_guards ();
  free_dominance_info (CDI_POST_DOMINATORS);
  free_numbers_of_iterations_estimates (cfun);
  scev_finalize ();
  return plan;
}

/* A statement that keeps PLANNED's place while blocks are copied and split. */
gimple *
mark_place (const guard &planned)
{
  gimple *marker = gimple_build_nop ();
  gimple_stmt_iterator position = planned.before ? gsi_for_stmt (planned.before)
                                                 : gsi_last_bb (planned.block);
  if (planned.before
      || (!gsi_end_p (position) && stmt_ends_bb_p (gsi_stmt (position))))
    gsi_insert_before (&position, marker, GSI_SAME_STMT);
  else
    gsi_insert_after (&position, marker, GSI_NEW_STMT);
  return marker;
}

void
guard_function ()
{
  prepare_function ();
  loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  guard_plan plan = analyze_function ();
  std::vector<quiet_region> regions = choose_regions (plan);
  release_recorded_exits (cfun);
  free_dominance_info (CDI_DOMINATORS);

  std::vector<gimple *> markers (plan.guards.size ());
  std::transform (plan.guards.begin (), plan.guards.end (), markers.begin (),
                  mark_place);
  for (const quiet_region &each : regions)
    copy_region (each);
  /* Where the whole function is chosen by a test, only its loops can last long
     enough to gain from another.  */
  bool is_whole = !regions.empty () && !regions[0].loop;
  /* Backwards, so that each split moves few statements.  */
  for (size_t i = markers.size (); i-- > 0;)
    emit_guard (plan.guards[i].uses, markers[i],
                !is_whole || loop_outer (gimple_bb (markers[i])->loop_father));
  loops_state_set (LOOPS_NEED_FIXUP);
  if (!markers.empty ())
    update_virtual_operands ();
  loop_optimizer_finalize ();
  note_guarded_function ();
}

const pass_data guard_pass_data = { GIMPLE_PASS,
                                    "starpu_guards",
                                    OPTGROUP_NONE,
                                    TV_NONE,
                                    PROP_ssa | PROP_cfg,
                                    0,
                                    0,
                                    0,
                                    0 };

class guard_pass : public gimple_opt_pass
{
public:
  guard_pass () : gimple_opt_pass (guard_pass_data, g) {}

  bool
  gate (function *current) override
  {
    return is_guarded (current->decl) || is_polled (current->decl);
  }

  unsigned
  execute (function *) override
  {
    is_polled (current_function_decl) ? add_poll () : guard_function ();
    return TODO_cleanup_cfg;
  }
};

}

void
register_guard_pass (const char *plugin)
{
  register_pass_info position
      = { new guard_pass, "optimized", 1, PASS_POS_INSERT_BEFORE };
  register_callback (plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
  register_callback (
      plugin, PLUGIN_ALL_IPA_PASSES_END,
      [] (void *, void *) { find_quiet_functions (); }, nullptr);
  register_roots (plugin);
}

void
mark_as_guarded (tree function)
{
  if (!is_guarded (function) && !has_attribute (function, "naked"))
    DECL_ATTRIBUTES (function)
        = tree_cons (get_identifier (guarded_attribute), NULL_TREE,
                     DECL_ATTRIBUTES (function));
}

}

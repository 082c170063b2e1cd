/* Copies without guards, of code that would otherwise test the flag often.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/versions.h"

#include "guards/callees.h"
#include "guards/emit.h"

namespace starpu_gcc::guards
{

namespace
{

/* A copy pays if the guards would add this share of the statements that run. */
constexpr double costly_share = 0.04;
constexpr double statements_in_guard = 2;
constexpr size_t most_statements_copied = 4000;

using guard_counts = std::unordered_map<basic_block, int>;

bool
is_worth_copying (const quiet_region &region, const guard_counts &guards)
{
  basic_block entry = region.loop ? loop_preheader_edge (region.loop)->src
                                  : ENTRY_BLOCK_PTR_FOR_FN (cfun);
  size_t size = 0;
  double work = 0;
  /* The copy is chosen by one test.  */
  double saved = -statements_in_guard;
  for (basic_block block : region.blocks)
    {
      if (bb_has_abnormal_pred (block) || bb_has_eh_pred (block)
          || !can_duplicate_block_p (block))
        return false;
      double runs = block->count.to_sreal_scale (entry->count).to_double ();
      for (auto i = gsi_start_nondebug_after_labels_bb (block); !gsi_end_p (i);
           gsi_next_nondebug (&i))
        {
          size++;
          work += runs;
        }
      if (auto found = guards.find (block); found != guards.end ())
        saved += runs * found->second * statements_in_guard;
    }
  return size <= most_statements_copied && saved > statements_in_guard / 2
         && saved > costly_share * work;
}

}

std::vector<quiet_region>
choose_regions (const guard_plan &plan)
{
  if (!optimize || optimize_debug || optimize_function_for_size_p (cfun)
      || cfun->has_forced_label_in_static || cfun->calls_setjmp
      || cfun->has_nonlocal_label)
    return {};
  guard_counts guards;
  for (const guard &each : plan.guards)
    guards[each.block]++;

  std::vector<quiet_region> chosen;
  for (class loop *loop : plan.quiet_loops)
    {
      basic_block *body = get_loop_body (loop);
      quiet_region region{ loop, { body, body + loop->num_nodes } };
      free (body);
      if (is_worth_copying (region, guards))
        chosen.push_back (std::move (region));
    }

  quiet_region whole{ nullptr, {} };
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
  whole.blocks.push_back (block);
  /* Large loops whose guards are outside them are not copied for nothing.  */
  if (is_quiet (current_function_decl)
      && chosen.size () == plan.quiet_loops.size ()
      && is_worth_copying (whole, guards))
    return { whole };
  return chosen;
}

void
copy_region (const quiet_region &region)
{
  edge entry = region.loop ? loop_preheader_edge (region.loop)
                           : single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun));
  basic_block choice = split_edge (entry);
  edge to_original = single_succ_edge (choice);
  class loop *outer = choice->loop_father;

  initialize_original_copy_tables ();
  std::vector<class loop *> loops;
  for (class loop *each = outer->inner; each; each = each->next)
    if (!region.loop || each == region.loop)
      loops.push_back (each);
  for (class loop *each : loops)
    duplicate_subloops (each, duplicate_loop (each, outer));
  set_loop_copy (outer, outer);
  std::vector<basic_block> originals = region.blocks;
  std::vector<basic_block> copies (originals.size ());
  copy_bbs (originals.data (), originals.size (), copies.data (), nullptr, 0,
            nullptr, outer, choice, false);

  edge to_copy
      = make_edge (choice, get_bb_copy (to_original->dest), EDGE_FALSE_VALUE);
  to_original->flags = EDGE_TRUE_VALUE;
  add_phi_args_after_copy (copies.data (), copies.size (), to_copy);
  free_original_copy_tables ();

  /* Any less, and the original would be optimised for size.  */
  to_original->probability
      = profile_probability::guessed_always ().apply_scale (1, 50);
  to_copy->probability = to_original->probability.invert ();
  scale_bbs_frequencies (originals.data (),
                         static_cast<int> (originals.size ()),
                         to_original->probability);
  gimple_stmt_iterator end = gsi_last_bb (choice);
  gsi_insert_seq_after (&end, test_flag (STARPU_GCC_PENDING_CALLS),
                        GSI_NEW_STMT);
}

}

/* Choosing where a function's guards go.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/plan.h"

#include "guards/callees.h"
#include "guards/loops.h"

namespace starpu_gcc::guards
{

namespace
{

/* These keep the time linear in the function's size.  */
constexpr size_t most_guards_tried = 8;
constexpr size_t most_uses_in_guard = 24;
constexpr int most_repeated_operations = 4;

bool
is_defined_at (tree name, const guard &place)
{
  gimple *definition = SSA_NAME_DEF_STMT (name);
  basic_block block = gimple_bb (definition);
  if (!block || block != place.block)
    return !block || dominated_by_p (CDI_DOMINATORS, place.block, block);
  return !place.before || is_a<gphi *> (definition)
         || gimple_uid (definition) < gimple_uid (place.before);
}

/* VALUE in terms of names that are defined at PLACE, for which some arithmetic
   may be repeated; or null.  */
tree
value_at (tree value, const guard &place, int repeated = 0)
{
  if (is_gimple_min_invariant (value))
    return value;
  if (TREE_CODE (value) == SSA_NAME)
    {
      if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI (value))
        return NULL_TREE;
      if (is_defined_at (value, place))
        return value;
      auto *definition = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value));
      if (!definition || repeated == most_repeated_operations
          || gimple_vuse (definition) || gimple_could_trap_p (definition))
        return NULL_TREE;
      tree_code code = gimple_assign_rhs_code (definition);
      tree first = gimple_assign_rhs1 (definition);
      gimple_rhs_class arity = get_gimple_rhs_class (code);
      return arity == GIMPLE_TERNARY_RHS
                 ? NULL_TREE
                 : value_at (arity == GIMPLE_SINGLE_RHS ? first
                             : arity == GIMPLE_UNARY_RHS
                                 ? build1 (code, TREE_TYPE (value), first)
                                 : build2 (code, TREE_TYPE (value), first,
                                           gimple_assign_rhs2 (definition)),
                             place, repeated + 1);
    }
  if (TREE_CODE (value) == ADDR_EXPR)
    {
      use object = use_of (TREE_OPERAND (value, 0), STARPU_GCC_LOAD);
      tree address = object.is_access () && repeated < most_repeated_operations
                         ? value_at (object.address (), place, repeated + 1)
                         : NULL_TREE;
      return address ? fold_convert (TREE_TYPE (value), address) : NULL_TREE;
    }
  if ((!UNARY_CLASS_P (value) && !BINARY_CLASS_P (value)
       && !COMPARISON_CLASS_P (value) && !truth_value_p (TREE_CODE (value)))
      || TREE_CODE (value) == TRUTH_ANDIF_EXPR
      || TREE_CODE (value) == TRUTH_ORIF_EXPR
      || !(INTEGRAL_TYPE_P (TREE_TYPE (value))
           || POINTER_TYPE_P (TREE_TYPE (value))))
    return NULL_TREE;
  tree copy = copy_node (value);
  for (int i = 0; i < TREE_OPERAND_LENGTH (value); i++)
    {
      TREE_OPERAND (copy, i)
          = value_at (TREE_OPERAND (value, i), place, repeated);
      if (!TREE_OPERAND (copy, i))
        return NULL_TREE;
    }
  return copy;
}

/* ACCESS as PLACE would announce it, if it can.  */
std::optional<use>
moved_to (use access, const guard &place)
{
  access.base = value_at (access.base, place);
  access.size = access.base ? value_at (access.size, place) : NULL_TREE;
  return access.size ? std::optional (access) : std::nullopt;
}

/* Where the bytes of ACCESS end, counted from its base, if that is constant. */
std::optional<HOST_WIDE_INT>
end_of (const use &access)
{
  if (!tree_fits_uhwi_p (access.size) || tree_to_uhwi (access.size) > INT32_MAX)
    return {};
  return access.offset + tree_to_shwi (access.size);
}

bool
has_same_base (const use &old, const use &added)
{
  return old.is_access () && operand_equal_p (old.base, added.base);
}

bool
has_same_bytes (const use &old, const use &added)
{
  return has_same_base (old, added) && old.offset == added.offset
         && operand_equal_p (old.size, added.size);
}

/* Whether announcing OLD leaves nothing for ADDED to do.  What the host has
   stored, it may also load.  */
bool
covers (const use &old, const use &added)
{
  if (old.action == STARPU_GCC_LOAD && added.action != STARPU_GCC_LOAD)
    return false;
  return has_same_bytes (old, added)
         || (has_same_base (old, added) && end_of (old) && end_of (added)
             && old.offset <= added.offset && *end_of (added) <= *end_of (old));
}

/* Add the access ADDED to PLACE, as part of another one if they touch.  */
void
join (guard &place, const use &added)
{
  for (use &old : place.uses)
    if (has_same_bytes (old, added))
      {
        if (!covers (old, added))
          old.action = STARPU_GCC_UPDATE;
        return;
      }
    else if (old.action == added.action && has_same_base (old, added)
             && end_of (old) && end_of (added) && added.offset <= *end_of (old)
             && old.offset <= *end_of (added))
      {
        HOST_WIDE_INT end = std::max (*end_of (old), *end_of (added));
        old.offset = std::min (old.offset, added.offset);
        old.size = size_int (end - old.offset);
        return;
      }
  place.uses.push_back (added);
}

class planner
{
public:
  guard_plan
  run ()
  {
    find_submitting_loops ();
    std::vector<int> order (n_basic_blocks_for_fn (cfun));
    order.resize (
        pre_and_rev_post_order_compute (nullptr, order.data (), false));
    m_last_stretch.assign (last_basic_block_for_fn (cfun), -1);
    m_last_stretch[ENTRY_BLOCK] = new_stretch ();
    for (int index : order)
      visit (BASIC_BLOCK_FOR_FN (cfun, index));

    if (use_list first = entry_uses ();
        !first.empty () && !m_plan.guards.empty ())
      {
        basic_block start = single_succ (ENTRY_BLOCK_PTR_FOR_FN (cfun));
        m_plan.guards.insert (
            m_plan.guards.begin (),
            { start, gsi_stmt (gsi_after_labels (start)), first });
      }
    return std::move (m_plan);
  }

private:
  void
  find_submitting_loops ()
  {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
    for (auto i = gsi_start_bb (block); !gsi_end_p (i); gsi_next (&i))
      if (may_submit (gsi_stmt (i)))
        for (class loop *loop = block->loop_father;
             loop && m_submitting_loops.insert (loop).second;)
          loop = loop_outer (loop);
  }

  /* Whether LOOP is a real one, with no call that may submit and a place for a
     guard before it.  */
  bool
  is_quiet_loop (class loop *loop) const
  {
    return loop_outer (loop) && !m_submitting_loops.count (loop) && loop->latch
           && EDGE_COUNT (loop->header->preds) == 2
           && !bb_has_abnormal_pred (loop->header)
           && !bb_has_eh_pred (loop->header)
           && single_succ_p (loop_preheader_edge (loop)->src);
  }

  int
  new_stretch ()
  {
    m_stretches.emplace_back ();
    return static_cast<int> (m_stretches.size ()) - 1;
  }

  int
  first_stretch (basic_block block)
  {
    if (class loop *loop = block->loop_father;
        block == loop->header && is_quiet_loop (loop))
      {
        if (!is_quiet_loop (loop_outer (loop)))
          m_plan.quiet_loops.push_back (loop);
        return m_last_stretch[loop_preheader_edge (loop)->src->index];
      }
    int common = m_last_stretch[EDGE_PRED (block, 0)->src->index];
    for (edge each : *block->preds)
      if (common < 0 || m_last_stretch[each->src->index] != common
          || (each->flags & EDGE_ABNORMAL))
        return new_stretch ();
    return common;
  }

  /* The uses of leaving the function at STATEMENT, if it does.  A task checks
     for itself where it returns to, so its call had better not be a jump.  */
  static use_list
  leaving_uses (gimple *statement, bool may_have_submitted)
  {
    if (is_quiet (current_function_decl))
      return {};
    if (auto *leaving = dyn_cast<greturn *> (statement))
      return may_have_submitted ? exit_uses (gimple_return_retval (leaving))
                                : use_list ();
    auto *call = dyn_cast<gcall *> (statement);
    if (!call || !gimple_call_tail_p (call))
      return {};
    tree callee = gimple_call_fndecl (call);
    if (callee && !gimple_call_must_tail_p (call)
        && (is_task (callee) || is_runtime_function (callee)
            || is_untracked_function (callee)
            || is_untracked_function (current_function_decl)))
      {
        gimple_call_set_tail (call, false);
        return {};
      }
    return may_have_submitted ? exit_uses (NULL_TREE) : use_list ();
  }

  void
  visit (basic_block block)
  {
    int stretch = first_stretch (block);
    /* The first of the clobbers that come right before a statement.  */
    gimple *first_clobber = nullptr;
    for (auto i = gsi_start_bb (block); !gsi_end_p (i); gsi_next (&i))
      {
        gimple *statement = gsi_stmt (i);
        if (is_gimple_debug (statement))
          continue;
        bool only_ends_lives
            = gimple_clobber_p (statement) || is_a<greturn *> (statement);
        guard place
            = { block,
                first_clobber && only_ends_lives ? first_clobber : statement,
                {} };
        first_clobber = gimple_clobber_p (statement) ? place.before : nullptr;
        use_list uses = uses_of (statement);
        for (const use &each : leaving_uses (statement, stretch != 0))
          uses.push_back (each);
        for (use &each : uses)
          {
            each.origin = statement;
            if (each.is_access ())
              place_access (each, place, stretch);
            else
              guard_at (place, stretch).uses.push_back (each);
          }
        if (may_submit (statement))
          stretch = new_stretch ();
      }
    m_last_stretch[block->index] = stretch;
  }

  /* The guard of STRETCH at PLACE, which is made if need be.  */
  guard &
  guard_at (const guard &place, int stretch)
  {
    auto [found, is_new] = m_indices.try_emplace ({ place.block, place.before },
                                                  m_plan.guards.size ());
    if (is_new)
      {
        m_stretches[stretch].push_back (found->second);
        m_plan.guards.push_back (place);
      }
    return m_plan.guards[found->second];
  }

  /* Whether an earlier guard of STRETCH has taken ACCESS, which is made at
   * PLACE.
   */
  bool
  is_taken_earlier (const use &access, const guard &place, int stretch)
  {
    const std::vector<size_t> &all = m_stretches[stretch];
    guard *earliest = nullptr;
    std::optional<use> moved;
    bool may_move = true;
    for (size_t tried = 0; tried < std::min (all.size (), most_guards_tried);
         tried++)
      {
        guard &old = m_plan.guards[all[all.size () - 1 - tried]];
        /* The access may not move up past a guard that does more than read or
           write, since memory may be freed or handed over there.  */
        if (old.block != place.block || old.before != place.before)
          if (!std::all_of (old.uses.begin (), old.uses.end (),
                            std::mem_fn (&use::is_access)))
            may_move = false;
        if (!dominated_by_p (CDI_DOMINATORS, place.block, old.block))
          continue;
        if (std::any_of (
                old.uses.begin (), old.uses.end (),
                [&] (const use &each) { return covers (each, access); }))
          return true;
        if (may_move && old.block->loop_father == place.block->loop_father
            && old.uses.size () < most_uses_in_guard
            && dominated_by_p (CDI_POST_DOMINATORS, old.block, place.block))
          if (std::optional<use> there = moved_to (access, old))
            std::tie (earliest, moved) = std::pair (&old, there);
      }
    if (earliest)
      join (*earliest, *moved);
    return earliest != nullptr;
  }

  void
  place_access (const use &access, const guard &place, int stretch)
  {
    class loop *loop = place.block->loop_father;
    if (optimize && is_quiet_loop (loop)
        && dominated_by_p (CDI_DOMINATORS, loop->latch, place.block))
      if (std::optional<use> all = widen (access, place.block, loop))
        if (guard before = { loop_preheader_edge (loop)->src, nullptr, {} };
            (all = moved_to (*all, before)))
          return place_access (*all, before,
                               m_last_stretch[before.block->index]);
    if (is_taken_earlier (access, place, stretch))
      return;
    guard &own = guard_at (place, stretch);
    own.uses.size () < most_uses_in_guard ? join (own, access)
                                          : own.uses.push_back (access);
  }

  guard_plan m_plan;
  std::unordered_set<class loop *> m_submitting_loops;
  /* The indices of each stretch's guards, and of the guard at each place.  */
  std::vector<std::vector<size_t>> m_stretches;
  std::map<std::pair<basic_block, gimple *>, size_t> m_indices;
  /* By block: the stretch that it ends in, or -1 until it has been visited.  */
  std::vector<int> m_last_stretch;
};

}

guard_plan
plan_guards ()
{
  renumber_gimple_stmt_uids (cfun);
  return planner ().run ();
}

}

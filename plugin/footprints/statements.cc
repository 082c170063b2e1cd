/* Interpreting statements other than loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/interpreter.h"

#include "compat.h"
#include "frontend/markers.h"
#include "generic/bodies.h"
#include "generic/written.h"
#include "generic/debug-mode.h"

namespace starpu_gcc::footprints
{

/* The innermost `switch'.  */
struct interpreter::switch_facts
{
  state entry;
  formula selector;
  tree type;
  /* Whether none of the labels with values is taken.  */
  formula is_default;
  bool has_default;
  size_t first_jump;
};

void
interpreter::spend (size_t steps)
{
  if ((m_steps += steps) <= m_most_steps)
    return;
  if (m_found.exhausted == UNKNOWN_LOCATION)
    m_found.exhausted = m_calls[m_calls.size () > 1].location;
  /* Callees are summed up from here on, which leaves the task's own body some
     more steps.  */
  if (m_calls.size () > 2 || m_steps > 2 * m_most_steps)
    throw lost ();
}

void
interpreter::add_guard (const formula &truth)
{
  std::vector<formula> &guards = m_here.guards;
  if (truth == 0
      || std::count (guards.begin (), guards.end (), m_atoms.negation (truth)))
    m_here = {};
  else if (truth != 1 && m_here.is_reached
           && !std::count (guards.begin (), guards.end (), truth))
    guards.push_back (truth);
}

void
interpreter::merge (state &into, state other)
{
  if (!other.is_reached)
    return;
  if (!into.is_reached)
    {
      into = std::move (other);
      return;
    }
  spend (into.cells.size () / 8);
  auto [ours, theirs]
      = std::mismatch (into.guards.begin (), into.guards.end (),
                       other.guards.begin (), other.guards.end ());
  auto conjunction = [this] (auto first, auto last) {
    formula all = 1;
    for (; first != last; ++first)
      all = m_atoms.make (op::both, { all, *first });
    return all;
  };
  formula is_ours = conjunction (ours, into.guards.end ());
  formula is_theirs = conjunction (theirs, other.guards.end ());
  formula is_either = m_atoms.either (is_ours, is_theirs);
  into.guards.erase (ours, into.guards.end ());
  /* Paths that nothing tells apart, as when an exception cuts one short.  */
  formula chooses
      = is_ours == 1 || is_theirs == 1 ? m_atoms.unknown_truth () : is_ours;
  if (m_watched)
    chooses = merge_watched (into, other, is_ours, is_theirs, chooses);
  if (is_either != 1)
    into.guards.push_back (is_either);

  /* A pointer in shared memory that has no cell still has its first value.  */
  for (auto [from, to] : { std::pair (&into, &other), { &other, &into } })
    for (const auto &[where, each] : from->cells)
      if (where.first < 0 && !to->cells.count (where))
        to->cells[where]
            = { entry_value (m_shared_cells[-where.first].first, each.type),
                each.type };
  for (auto each = into.cells.begin (); each != into.cells.end ();)
    {
      auto twin = other.cells.find (each->first);
      if (twin == other.cells.end ()
          || !tree_int_cst_equal (TYPE_SIZE (twin->second.type),
                                  TYPE_SIZE (each->second.type)))
        {
          each = forget_cell (into, each);
          continue;
        }
      cell &kept = each++->second;
      if (kept.value != twin->second.value)
        kept.value = m_atoms.make (
            op::select,
            { chooses, kept.value,
              convert (twin->second.value, twin->second.type, kept.type) });
    }
}

void
interpreter::branch (const formula &truth,
                     const std::function<void ()> &if_true,
                     const std::function<void ()> &if_false)
{
  if (m_atoms.is_derived (truth))
    record_use (use_kind::test, truth);
  /* An arm that is not taken may still have a label.  */
  state other;
  if (truth == 0)
    std::swap (other, m_here);
  else if (truth != 1)
    {
      spend (m_here.cells.size () / 8);
      other = m_here;
    }
  add_guard (truth);
  if_true ();
  std::swap (other, m_here);
  add_guard (m_atoms.negation (truth));
  if_false ();
  merge (other, std::move (m_here));
  m_here = std::move (other);
}

void
interpreter::leave (tree target, jump_kind kind)
{
  if (m_here.is_reached)
    m_jumps.push_back ({ target, kind, std::exchange (m_here, {}) });
}

/* Take in the jumps of some KIND to TARGET, from number FIRST on.  The latest
   come first, as their guards are most like ours.  */
void
interpreter::arrive (tree target, jump_kind kind, size_t first)
{
  for (size_t i = m_jumps.size (); i-- > first;)
    if (m_jumps[i].target == target && m_jumps[i].kind == kind)
      {
        state path = std::move (m_jumps[i].path);
        m_jumps.erase (m_jumps.begin () + static_cast<ptrdiff_t> (i));
        merge (path, std::move (m_here));
        m_here = std::move (path);
      }
}

/* End this path, which THROWS or exits.  The output that it has made since it
   parted from the others orders nothing.  */
void
interpreter::stop (bool throws)
{
  if (!m_here.is_reached)
    return;
  m_stops++;
  const std::vector<formula> &guards = m_here.guards;
  if (!guards.empty () && (!throws || m_catchers == 0))
    for (auto each = m_found.accesses.rbegin ();
         each != m_found.accesses.rend ()
         && each->guards.size () >= guards.size ()
         && std::equal (guards.begin (), guards.end (), each->guards.begin ());
         ++each)
      if (each->shape >= STARPU_GCC_FILE)
        each->flags |= STARPU_GCC_IS_UNTRACKED;
  if (throws && m_catchers > 0)
    leave (NULL_TREE, jump_kind::throws);
  m_here = {};
}

/* Evaluate T, and end the lives of its temporaries.  */
formula
interpreter::run_full (tree t)
{
  activation &current = m_calls.back ();
  auto saved = current.saved;
  auto cleanups = std::exchange (current.cleanups, {});
  formula value = evaluate (t);
  while (!current.cleanups.empty ())
    {
      tree cleanup = current.cleanups.back ();
      current.cleanups.pop_back ();
      /* The temporary may have been constructed in only one arm of a
         conditional, so its cleanup may or may not run.  */
      branch (
          m_atoms.unknown_truth (), [&] { evaluate (cleanup); }, [] {});
    }
  current.saved = std::move (saved);
  current.cleanups = std::move (cleanups);
  return value;
}

/* The lives of the chain VARIABLES end.  */
void
interpreter::run_scope (tree variables)
{
  for (tree each = variables; each; each = DECL_CHAIN (each))
    if (auto found = m_calls.back ().objects.find (each);
        found != m_calls.back ().objects.end ()
        && is_scalar (object_type (each))
        && m_atoms[found->second.as_symbol ()].decl == each)
      m_here.cells.erase ({ found->second.as_symbol (), 0 });
}

/* Run CLEANUP on each path that leaves BODY; or if it IS_FOR_EXCEPTIONS, on
   those that throw.  */
void
interpreter::run_with_cleanup (tree body, tree cleanup, bool is_for_exceptions)
{
  tree last = last_statement (cleanup);
  tree callee = last && TREE_CODE (last) == CALL_EXPR ? get_callee_fndecl (last)
                                                      : NULL_TREE;
  bool is_own = !is_from_library (m_calls.back ().function)
                && !(callee && is_from_library (callee));
  size_t first = m_jumps.size ();
  m_catchers += is_own;
  run_full (body);
  m_catchers -= is_own;

  state ending = std::move (m_here);
  std::vector<jump> done;
  while (m_jumps.size () > first)
    {
      tree target = m_jumps.back ().target;
      jump_kind kind = m_jumps.back ().kind;
      m_here = {};
      arrive (target, kind, first);
      if (!is_for_exceptions || kind == jump_kind::throws)
        run_full (cleanup);
      if (m_here.is_reached && (kind != jump_kind::throws || m_catchers > 0))
        done.push_back ({ target, kind, std::move (m_here) });
    }
  std::move (done.rbegin (), done.rend (), std::back_inserter (m_jumps));
  m_here = std::move (ending);
  if (!is_for_exceptions && m_here.is_reached)
    run_full (cleanup);
}

void
interpreter::run_try (tree t)
{
  /* The library's handlers only undo its own work, and throw again.  */
  if (CLEANUP_P (t) || is_from_library (m_calls.back ().function))
    {
      run_full (TRY_STMTS (t));
      return;
    }
  size_t first = m_jumps.size ();
  state caught = m_here;
  formula completes = m_atoms.unknown_truth ();
  std::vector<place> stores;
  auto *outer = std::exchange (m_stores, &stores);
  m_catchers++;
  run_full (TRY_STMTS (t));
  m_catchers--;
  m_stores = outer;
  if (outer)
    outer->insert (outer->end (), stores.begin (), stores.end ());
  add_guard (completes);
  leave (t, jump_kind::leaves);
  arrive (NULL_TREE, jump_kind::throws, first);

  /* A handler may begin anywhere in the block, so it cannot count on what that
     changes.  */
  m_here = std::move (caught);
  for (place where : stores)
    if (auto found = m_here.cells.find (where); where.first < 0)
      m_here.cells[where] = { m_atoms.wild_pointer (), ptr_type_node };
    else if (found != m_here.cells.end ())
      forget_cell (m_here, found);
  if (m_watched)
    m_here.versions = { m_atoms.unknown (), m_atoms.unknown () };
  add_guard (m_atoms.unknown_truth ());
  walk_in_order (TRY_HANDLERS (t), [&] (tree each) {
    if (TREE_CODE (each) == HANDLER)
      branch (
          m_atoms.unknown_truth (),
          [&] {
            run_full (HANDLER_BODY (each));
            leave (t, jump_kind::leaves);
          },
          [] {});
    return TREE_CODE (each) != HANDLER;
  });
  stop (true);
  arrive (t, jump_kind::leaves, first);
}

void
interpreter::run_switch (tree t)
{
  tree test = SWITCH_STMT_COND (t);
  formula selector = run_full (test);
  if (m_atoms.is_derived (selector))
    record_use (use_kind::test, selector);
  lose (selector);
  if (is_call_of (bare_value (test), task_marker)
      || is_parallel_marker (bare_value (test)))
    {
      switch_facts *outer = std::exchange (m_switch, nullptr);
      run_full (SWITCH_STMT_BODY (t));
      m_switch = outer;
      return;
    }

  activation &current = m_calls.back ();
  size_t first = m_jumps.size ();
  size_t stops = m_stops;
  switch_facts facts{
    std::exchange (m_here, {}), selector, TREE_TYPE (test), 1, false,
    current.first_jump
  };
  walk_in_order (SWITCH_STMT_BODY (t), [&] (tree each) {
    if (TREE_CODE (each) == CASE_LABEL_EXPR && CASE_LOW (each))
      facts.is_default = m_atoms.make (
          op::both,
          { facts.is_default,
            CASE_HIGH (each) ? m_atoms.unknown_truth ()
                             : compare (NE_EXPR, facts.type, selector,
                                        fit (int_cst_value (CASE_LOW (each)),
                                             facts.type)) });
    return TREE_CODE (each) != SWITCH_STMT;
  });
  switch_facts *outer = std::exchange (m_switch, &facts);
  tree outer_target = std::exchange (current.break_target, t);
  run_full (SWITCH_STMT_BODY (t));
  if (!facts.has_default)
    run_case (NULL_TREE);
  current.break_target = outer_target;
  m_switch = outer;
  arrive (t, jump_kind::leaves, first);
  if (m_here.is_reached && facts.entry.is_reached && m_jumps.size () == first
      && m_stops == stops)
    m_here.guards = facts.entry.guards;
}

/* Begin the case LABEL, or with none the default.  */
void
interpreter::run_case (tree label)
{
  if (!m_switch)
    return;
  /* The label is in a loop, which this would enter from the side.  */
  if (m_switch->first_jump != m_calls.back ().first_jump)
    throw lost ();
  state falling = std::exchange (m_here, m_switch->entry);
  tree low = label ? CASE_LOW (label) : NULL_TREE;
  m_switch->has_default |= !low;
  add_guard (!low ? m_switch->is_default
             : CASE_HIGH (label)
                 ? m_atoms.unknown_truth ()
                 : compare (EQ_EXPR, m_switch->type, m_switch->selector,
                            fit (int_cst_value (low), m_switch->type)));
  merge (m_here, std::move (falling));
}

void
interpreter::run_assembly (tree t)
{
  if (ASM_LABELS (t))
    throw lost ();
  auto pass = [this] (const formula &value, tree type) {
    if (m_watched)
      hand_over (value, type, NULL_TREE);
    pass_value (value, type, true);
  };
  if (m_watched)
    note_unfollowed (NULL_TREE);
  for (tree each = ASM_INPUTS (t); each; each = TREE_CHAIN (each))
    pass (evaluate (TREE_VALUE (each)), TREE_TYPE (TREE_VALUE (each)));
  for (tree each = ASM_OUTPUTS (t); each; each = TREE_CHAIN (each))
    {
      tree type = TREE_TYPE (TREE_VALUE (each));
      formula at = address (TREE_VALUE (each));
      pass (is_scalar (type) ? read (at, type) : at, type);
      if (is_scalar (type))
        write (at, type, any_value (type));
      else
        touch (at, size_of (type), true);
    }
}

/* If T is a statement, run it.  The path need not be reached, as there may be a
   label in T.  */
std::optional<formula>
interpreter::run_statement (tree t)
{
  formula last;
  activation &current = m_calls.back ();
  switch (TREE_CODE (t))
    {
    case TREE_VEC:
      for (int i = 0; i < TREE_VEC_LENGTH (t); i++)
        last = run_full (TREE_VEC_ELT (t, i));
      return last;
    case STATEMENT_LIST:
      for (tree_stmt_iterator i = tsi_start (t); !tsi_end_p (i); tsi_next (&i))
        if (TREE_CODE (tsi_stmt (i)) != DEBUG_BEGIN_STMT)
          last = run_full (tsi_stmt (i));
      return last;
    case BIND_EXPR:
      last = evaluate (BIND_EXPR_BODY (t));
      run_scope (BIND_EXPR_VARS (t));
      return last;
    case CLEANUP_STMT:
      run_with_cleanup (CLEANUP_BODY (t), CLEANUP_EXPR (t),
                        CLEANUP_EH_ONLY (t));
      return 0;
    case TRY_FINALLY_EXPR:
    case TRY_CATCH_EXPR:
      if (!VOID_TYPE_P (TREE_TYPE (t)) && TREE_CODE (t) == TRY_CATCH_EXPR)
        return evaluate (TREE_OPERAND (t, 0));
      run_with_cleanup (TREE_OPERAND (t, 0), TREE_OPERAND (t, 1),
                        TREE_CODE (t) == TRY_CATCH_EXPR);
      return any_value (TREE_TYPE (t));
    case MUST_NOT_THROW_EXPR:
    case EH_SPEC_BLOCK:
      return evaluate (TREE_OPERAND (t, 0));
    case TRY_BLOCK:
      run_try (t);
      return 0;
    case CASE_LABEL_EXPR:
      run_case (t);
      return 0;
    case LABEL_EXPR:
      current.passed_labels.insert (LABEL_EXPR_LABEL (t));
      arrive (LABEL_EXPR_LABEL (t), jump_kind::leaves, current.first_jump);
      return 0;
    case IF_STMT:
      /* The checks of _GLIBCXX_DEBUG pass in a correct program.  */
      if (!ELSE_CLAUSE (t) && debug_mode::is_failure (THEN_CLAUSE (t)))
        return 0;
      /* A hint to the optimiser, as in `vector::size', chooses nothing.  */
      if (!ELSE_CLAUSE (t) && THEN_CLAUSE (t)
          && is_call_of (bare_statement (THEN_CLAUSE (t)),
                         "__builtin_unreachable"))
        {
          run_full (IF_COND (t));
          return 0;
        }
      branch (
          m_here.is_reached
              ? convert (run_full (IF_COND (t)), TREE_TYPE (IF_COND (t)),
                         boolean_type_node)
              : 1,
          [&] { run_full (THEN_CLAUSE (t)); },
          [&] { run_full (ELSE_CLAUSE (t)); });
      return 0;
    case COND_EXPR:
      if (m_here.is_reached)
        return {};
      evaluate (TREE_OPERAND (t, 1));
      evaluate (TREE_OPERAND (t, 2));
      return 0;
    default:
      break;
    }
  if (m_here.is_reached)
    return run_control (t);
  /* A label in what is skipped would be missed.  */
  if (is_written_loop (t))
    walk_in_order (t, [this] (tree each) {
      if (TREE_CODE (each) == CASE_LABEL_EXPR && m_switch)
        throw lost ();
      return TREE_CODE (each) != SWITCH_STMT;
    });
  return 0;
}

/* If T is a statement that chooses or jumps, run it.  */
std::optional<formula>
interpreter::run_control (tree t)
{
  if (has_newer_loop_syntax (t))
    throw lost ();
  activation &current = m_calls.back ();
  switch (TREE_CODE (t))
    {
    case DECL_EXPR:
      declare (DECL_EXPR_DECL (t));
      break;
    case FOR_STMT:
    case WHILE_STMT:
    case DO_STMT:
      run_loop (decode_loop (t));
      break;
    case SWITCH_STMT:
      run_switch (t);
      break;
    case BREAK_STMT:
      leave (current.break_target, jump_kind::leaves);
      break;
    case CONTINUE_STMT:
      leave (current.continue_target, jump_kind::repeats);
      break;
    case RETURN_EXPR:
      run_full (TREE_OPERAND (t, 0));
      leave (current.function, jump_kind::returns);
      break;
    case GOTO_EXPR:
      if (TREE_CODE (GOTO_DESTINATION (t)) != LABEL_DECL
          || current.passed_labels.count (GOTO_DESTINATION (t)))
        throw lost ();
      leave (GOTO_DESTINATION (t), jump_kind::leaves);
      break;
    case THROW_EXPR:
      evaluate (TREE_OPERAND (t, 0));
      stop (true);
      break;
    case ASM_EXPR:
      run_assembly (t);
      break;
    case PREDICT_EXPR:
    case USING_STMT:
    case STATIC_ASSERT:
    case DEBUG_BEGIN_STMT:
      break;
    default:
      return {};
    }
  return 0;
}

}

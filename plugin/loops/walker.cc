/* Following the statements of a parallel loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/walker.h"

#include "loops/expressions.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

bool
has_code (tree t, const char *name)
{
  return strcmp (get_tree_code_name (TREE_CODE (t)), name) == 0;
}

}

std::set<tree>
declared_in (tree code)
{
  std::set<tree> all;
  walk (code, [&] (tree t) {
    if (TREE_CODE (t) == BIND_EXPR)
      for (tree each = BIND_EXPR_VARS (t); each; each = DECL_CHAIN (each))
        all.insert (each);
    else if (TREE_CODE (t) == TARGET_EXPR || TREE_CODE (t) == DECL_EXPR
             || TREE_CODE (t) == LABEL_EXPR)
      all.insert (TREE_OPERAND (t, 0));
    else if (TREE_CODE (t) == CASE_LABEL_EXPR)
      all.insert (CASE_LABEL (t));
    /* These name the temporary that they initialise, even once a variable has
       taken its place.  */
    else if (has_code (t, "aggr_init_expr") || has_code (t, "vec_init_expr"))
      if (tree slot = TREE_OPERAND (t, VL_EXP_CLASS_P (t) ? 2 : 0);
          slot && VAR_P (slot) && !DECL_NAME (slot))
        all.insert (slot);
    return true;
  });
  return all;
}

bool
walker::flow::meet (const flow &other)
{
  if (!other.is_reached)
    return false;
  if (!is_reached)
    {
      *this = other;
      return true;
    }
  bool has_changed = false;
  for (auto &[root, cells] : written)
    {
      auto theirs = other.written.find (root);
      for (auto each = cells.begin (); each != cells.end ();)
        if (theirs != other.written.end ()
            && std::any_of (theirs->second.begin (), theirs->second.end (),
                            [&] (cell one) { return one.contains (*each); }))
          ++each;
        else
          {
            each = cells.erase (each);
            has_changed = true;
          }
    }
  return has_changed;
}

walker::walker (tree code, const std::vector<tree> &counters, tree watched,
                tree forgetful)
    : m_counters (counters.begin (), counters.end ()), m_watched (watched),
      m_forgetful (forgetful),
      m_inner (watched ? std::set<tree> () : declared_in (code))
{
  do
    {
      found = {};
      m_has_changed = false;
      m_flow = {};
      if (watched)
        m_flow.written[watched] = { variable (watched).part };
      m_touched_arrays.clear ();
      m_pointers.clear ();
      m_evaluated.clear ();
      m_passed.clear ();
      m_open_jumps.clear ();
      m_before_call = 0;
      m_has_call = false;

      statement (code);
    }
  while (m_has_changed);

  /* `continue' jumps to a label outside the body.  */
  for (const auto &[label, at_label] : m_at_labels)
    if (!m_passed.count (label))
      m_flow.meet (at_label);
  found.always_written = m_flow.written;
  for (size_t i = 0; i < m_before_call; i++)
    found.uses[i].precedes_call = true;
}

use *
walker::record (use::kind_type kind, tree place, const target &at)
{
  found.weight += kind != use::reads || !at.root;
  if (at.is_inner || (!at.root && (m_watched || !m_frames.empty ())))
    return nullptr;
  /* The user vouches for an `untracked' place, so it is simply shared, as a
     lock is.  */
  if (!m_watched && is_untracked (place))
    kind = use::synchronizes;
  use &added
      = found.uses.emplace_back (use{ kind, place, m_where, at.root, at.part,
                                      at.is_indexed, at.path, at.address });
  added.is_own = at.is_own;
  added.is_divergent = is_divergent ();
  added.is_in_callee = !m_frames.empty ();
  if (!at.root)
    return &added;

  added.written = m_flow.is_reached ? m_flow.written[at.root]
                                    : std::set<cell>{ variable (at.root).part };
  if (!m_watched)
    added.written.insert (m_touched_arrays[at.root].begin (),
                          m_touched_arrays[at.root].end ());
  if (kind == use::writes && !at.is_indexed)
    m_flow.written[at.root].insert (at.part);
  else if (kind == use::writes)
    m_touched_arrays[at.root].insert (at.part);
  return &added;
}

/* VARIABLE gets VALUE, which varies by LEVEL.  VALUE is null if it is not an
   expression, or only part of one.  */
void
walker::note_value (tree variable, tree value, variation level)
{
  auto [definition, is_first] = m_definitions.try_emplace (variable, value);
  if (!is_first && definition->second && definition->second != value)
    {
      definition->second = NULL_TREE;
      m_has_changed = true;
    }
  if (!definition->second)
    level = std::max (level,
                      is_divergent () ? variation::control : variation::inner);
  if (variation &known = m_levels[variable]; level > known)
    {
      known = level;
      m_has_changed = true;
    }
}

/* Where POINTER leads, given that it may lead to FIRST, if there is one, or to
   SECOND.  */
walker::target
walker::either (const std::optional<target> &first, target second, tree pointer)
{
  if (!first)
    return second;
  if (first->root != second.root)
    {
      escape (pointer, *first);
      escape (pointer, second);
      return { NULL_TREE, {}, false, "", variation::iteration };
    }
  second.address
      = std::max ({ first->address, second.address,
                    is_divergent () ? variation::control : variation::inner });
  second.is_own &= first->is_own;
  second.is_inner &= first->is_inner;
  second.is_indexed
      |= first->is_indexed || first->part.first != second.part.first;
  second.part = { std::min (first->part.first, second.part.first),
                  std::max (first->part.limit, second.part.limit) };
  if (first->path != second.path)
    second.path.clear ();
  return second;
}

void
walker::assignment (tree place, tree stored, std::shared_ptr<const update> with)
{
  tree whole = bare (place);
  bool is_variable = DECL_P (whole);
  bool is_result = !m_frames.empty () && TREE_CODE (whole) == RESULT_DECL;
  variation level;
  if (is_variable && POINTER_TYPE_P (TREE_TYPE (whole))
      && (is_result || variable (whole).is_inner || !m_watched))
    {
      target at = pointee (stored);
      level = at.address;
      if (is_result)
        m_frames.back ().result = either (m_frames.back ().result, at, stored);
      else if (auto earlier = m_pointers.find (whole);
               earlier != m_pointers.end ())
        earlier->second = either (earlier->second, at, stored);
      else
        m_pointers[whole] = at;
    }
  else
    level = value (stored);

  target at = place_of (place);
  if (tree base = get_base_address (whole);
      base && DECL_P (base) && is_local (base))
    note_value (base, is_variable ? stored : NULL_TREE,
                std::max (level, at.address));
  if (use *made = record (use::writes, whole, at))
    {
      made->value = level;
      made->made = std::move (with);
      made->constant
          = CONSTANT_CLASS_P (bare (stored)) ? bare (stored) : NULL_TREE;
    }
}

/* If the statement T is an update, record it and return true.  */
bool
walker::accumulation (tree t)
{
  std::optional<update> matched = m_watched ? std::nullopt : as_update (t);
  if (!matched)
    return false;
  auto made = std::make_shared<const update> (*matched);
  target at = place_of (made->place);
  std::vector<tree> own = made->occurrences_of (made->place);
  std::set<tree> outer
      = std::exchange (m_skipped, { own.begin (), own.end () });
  variation level = variation::none;
  if (TREE_CODE (t) == COND_EXPR)
    level = value (TREE_OPERAND (t, 0));
  level = std::max (level, value (TREE_OPERAND (made->store, 1)));
  m_skipped = outer;

  if (tree base = get_base_address (made->place);
      base && DECL_P (base) && is_local (base))
    note_value (base, NULL_TREE, std::max (level, at.address));
  if (use *added = record (use::updates, made->place, at))
    added->made = made;

  flow before = m_flow;
  m_divergent_branches++;
  for (tree each : made->companions)
    assignment (TREE_OPERAND (each, 0), TREE_OPERAND (each, 1), made);
  m_divergent_branches--;
  m_flow = before;
  return true;
}

void
walker::jump (tree label)
{
  m_has_changed |= m_at_labels.try_emplace (label, flow{ false, {} })
                       .first->second.meet (m_flow)
                   && m_passed.count (label);
  m_flow.is_reached = false;
  auto passed = m_passed.find (label);
  if (passed == m_passed.end ())
    {
      if (m_divergent_branches > 0)
        m_open_jumps.insert (label);
      return;
    }

  found.is_steady = false;
  if (m_divergent_branches > 0
      || (TREE_CODE (label) == LOOP_EXPR && is_divergent ()))
    m_has_changed |= m_divergent_loops.insert (label).second;
  m_open_jumps.erase (label);

  /* A call in this loop comes after all of it.  */
  if (m_has_call && m_before_call >= passed->second)
    m_before_call = found.uses.size ();
}

void
walker::arrive (tree label)
{
  m_passed[label] = found.uses.size ();
  if (auto jumps = m_at_labels.find (label); jumps != m_at_labels.end ())
    m_flow.meet (jumps->second);
  m_divergent_loops.count (label) ? void (m_open_jumps.insert (label))
                                  : void (m_open_jumps.erase (label));
}

/* The COND_EXPR T, whose arms ARM follows.  The result is how its condition
   varies.  */
variation
walker::conditional (tree t, const std::function<void (tree)> &arm)
{
  variation level = value (TREE_OPERAND (t, 0));
  bool diverges = level >= variation::control;
  flow before = m_flow;
  flow after{ false, {} };
  m_divergent_branches += diverges;
  for (int i : { 1, 2 })
    {
      m_flow = before;
      arm (TREE_OPERAND (t, i));
      after.meet (m_flow);
    }
  m_divergent_branches -= diverges;
  m_flow = after;
  return level;
}

void
walker::statement (tree t)
{
  if (!t)
    return;
  if (m_frames.empty () && EXPR_HAS_LOCATION (t))
    m_where = EXPR_LOCATION (t);
  if (accumulation (t))
    return;
  switch (TREE_CODE (t))
    {
    case STATEMENT_LIST:
      for (tree_stmt_iterator i = tsi_start (t); !tsi_end_p (i); tsi_next (&i))
        statement (tsi_stmt (i));
      return;
    case BIND_EXPR:
      return statement (BIND_EXPR_BODY (t));
    case COMPOUND_EXPR:
      statement (TREE_OPERAND (t, 0));
      return statement (TREE_OPERAND (t, 1));
    case DECL_EXPR:
      if (tree decl = DECL_EXPR_DECL (t);
          VAR_P (decl) && is_local (decl) && DECL_INITIAL (decl))
        assignment (decl, DECL_INITIAL (decl));
      return;
    case COND_EXPR:
      conditional (t, [this] (tree arm) { statement (arm); });
      return;
    case GOTO_EXPR:
      return jump (GOTO_DESTINATION (t));
    case LABEL_EXPR:
      return arrive (LABEL_EXPR_LABEL (t));
    case RETURN_EXPR:
      statement (TREE_OPERAND (t, 0));
      if (!m_frames.empty ())
        m_frames.back ().at_return.meet (m_flow);
      m_flow.is_reached = false;
      return;
    case SWITCH_EXPR:
      {
        bool diverges = value (SWITCH_COND (t)) >= variation::control;
        m_switches.push_back (m_flow);
        m_divergent_branches += diverges;
        m_flow.is_reached = false;
        statement (SWITCH_BODY (t));
        m_divergent_branches -= diverges;
        if (!SWITCH_ALL_CASES_P (t))
          m_flow.meet (m_switches.back ());
        return m_switches.pop_back ();
      }
    case CASE_LABEL_EXPR:
      if (!m_switches.empty ())
        m_flow.meet (m_switches.back ());
      return;
    case LOOP_EXPR:
      /* The loop stands for the label at its top.  */
      m_loop_exits.push_back ({ false, {} });
      arrive (t);
      statement (LOOP_EXPR_BODY (t));
      jump (t);
      m_flow = m_loop_exits.back ();
      return m_loop_exits.pop_back ();
    case EXIT_EXPR:
      value (TREE_OPERAND (t, 0));
      m_loop_exits.back ().meet (m_flow);
      return;
    default:
      break;
    }

  if (is_marked (t))
    {
      statement (TREE_OPERAND (t, 0));
      if (t == m_forgetful)
        m_flow.written.clear ();
    }
  else if (TREE_CODE (t) == TRY_CATCH_EXPR || TREE_CODE (t) == TRY_FINALLY_EXPR
           || has_code (t, "try_block") || has_code (t, "handler")
           || has_code (t, "cleanup_stmt"))
    {
      /* The second operand may run at any point of the first, and what it
         writes does not count.  */
      flow before = m_flow;
      statement (TREE_OPERAND (t, 0));
      flow after = m_flow;
      m_flow.meet (before);
      bool is_handler = has_code (t, "handler") || has_code (t, "try_block");
      m_divergent_branches += is_handler;
      statement (TREE_OPERAND (t, 1));
      m_divergent_branches -= is_handler;
      if (is_handler)
        after.meet (m_flow);
      m_flow = after;
    }
  else if (TREE_CODE (t) == CLEANUP_POINT_EXPR || has_code (t, "expr_stmt")
           || has_code (t, "must_not_throw_expr")
           || (CONVERT_EXPR_P (t) && VOID_TYPE_P (TREE_TYPE (t))))
    statement (TREE_OPERAND (t, 0));
  else if (EXPR_P (t))
    operation (t);
}

body_uses
find_uses (const counted_loop &loop)
{
  return walker (TREE_OPERAND (*loop.iteration, 0), loop.counters).found;
}

bool
is_read_after (tree function, const counted_loop &loop, tree variable)
{
  std::vector<use> all
      = walker (DECL_SAVED_TREE (function), {}, variable, *loop.region)
            .found.uses;
  return std::any_of (all.begin (), all.end (), [] (const use &each) {
    return each.kind != use::writes
           && std::none_of (
               each.written.begin (), each.written.end (),
               [&] (cell one) { return one.contains (each.part); });
  });
}

}

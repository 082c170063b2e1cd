/* Tracing statements other than loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END

#include "paths/tracer.h"

#include "compat.h"
#include "frontend/cxx.h"
#include "frontend/markers.h"
#include "translation/debug-mode.h"

namespace starpu_gcc::paths
{

namespace
{

/* Whether the end of a TYPE's life does nothing but free its own memory.  */
bool
ends_quietly (tree type)
{
  type = strip_array_types (type);
  if (std::optional<cxx::container> elements = cxx::as_container (type))
    return ends_quietly (elements->element);
  return !cxx::has_destructor (type) || cxx::is_std (type, "basic_string")
         || cxx::is_std (type, "allocator");
}

}

formula
tracer::run_list (const std::vector<tree> &list)
{
  formula last;
  for (tree each : list)
    if (each && TREE_CODE (each) != DEBUG_BEGIN_STMT)
      {
        activation &current = calls.back ();
        /* A statement expression is within the life of those around it.  */
        auto saved = std::exchange (current.saved, {});
        size_t older = current.temporaries.size ();
        last = evaluate (each);
        for (; current.temporaries.size () > older;
             current.temporaries.pop_back ())
          {
            auto [object, type] = current.temporaries.back ();
            run_cleanup (type);
            end_life (object);
          }

        current.saved = std::move (saved);
      }
  return last;
}

/* If T is a statement, run it.  The path need not be reached, as there may be
   a label in T.  */
std::optional<formula>
tracer::run_statement (tree t)
{
  switch (TREE_CODE (t))
    {
    case TREE_VEC:
      return run_list ({ t->vec.a, t->vec.a + TREE_VEC_LENGTH (t) });
    case STATEMENT_LIST:
      {
        std::vector<tree> list;
        for (tree_stmt_iterator i = tsi_start (t); !tsi_end_p (i);
             tsi_next (&i))
          list.push_back (tsi_stmt (i));
        return run_list (list);
      }
    case BIND_EXPR:
      {
        formula last = evaluate (BIND_EXPR_BODY (t));
        end_scope (BIND_EXPR_VARS (t));
        return last;
      }
    case CLEANUP_STMT:
      evaluate (CLEANUP_BODY (t));
      if (CLEANUP_EH_ONLY (t))
        break;
      if (tree decl = CLEANUP_DECL (t);
          decl && VAR_P (decl) && !has_attribute (decl, "cleanup"))
        run_cleanup (TREE_TYPE (decl));
      else
        run_cleanup (NULL_TREE);
      break;
    case TRY_FINALLY_EXPR:
      evaluate (TREE_OPERAND (t, 0));
      /* Other cleanups end the lives of locals, which are waited for.  */
      if (tree last = last_statement (TREE_OPERAND (t, 1));
          last && is_call_of (last, "operator delete"))
        evaluate (last);
      else
        run_cleanup (NULL_TREE);
      break;
    case TRY_CATCH_EXPR:
    case MUST_NOT_THROW_EXPR:
    case EH_SPEC_BLOCK:
      return evaluate (TREE_OPERAND (t, 0));
    case TRY_BLOCK:
      run_try (t);
      break;
    case CASE_LABEL_EXPR:
      run_case (t);
      break;
    case LABEL_EXPR:
      run_label (LABEL_EXPR_LABEL (t));
      break;
    default:
      return here.reached ? run_control (t) : 0;
    }
  return 0;
}

/* If T is a statement that chooses or jumps, run it.  */
std::optional<formula>
tracer::run_control (tree t)
{
  if (has_newer_loop_syntax (t))
    {
      lose_track ();
      on_lost_track ();
      leave_for (nullptr);
      return 0;
    }
  activation &current = calls.back ();
  switch (TREE_CODE (t))
    {
    case DECL_EXPR:
      declare (DECL_EXPR_DECL (t));
      break;
    case IF_STMT:
      /* The checks of _GLIBCXX_DEBUG pass in a correct program, so they are not
         uses of the watched buffer.  */
      if (!ELSE_CLAUSE (t)
          && translation::debug_mode::is_failure (THEN_CLAUSE (t)))
        break;
      choose (IF_COND (t), THEN_CLAUSE (t), ELSE_CLAUSE (t), NULL_TREE,
              &tracer::evaluate);
      break;
    case FOR_STMT:
      evaluate (FOR_INIT_STMT (t));
      run_loop ({ FOR_COND (t), FOR_BODY (t), FOR_EXPR (t), true });
      break;
    case WHILE_STMT:
      run_loop ({ WHILE_COND (t), WHILE_BODY (t), NULL_TREE, true });
      break;
    case DO_STMT:
      run_loop ({ DO_COND (t), DO_BODY (t), NULL_TREE, false });
      break;
    case SWITCH_STMT:
      run_switch (t);
      break;
    case BREAK_STMT:
      leave_for (m_targets ? m_targets->breaks : nullptr);
      break;
    case CONTINUE_STMT:
      leave_for (m_targets ? m_targets->continues : nullptr);
      break;
    case RETURN_EXPR:
      evaluate (TREE_OPERAND (t, 0));
      m_departures++;
      leave_for (&current.returned);
      break;
    case GOTO_EXPR:
      m_departures++;
      leave_for (&current.jumps[GOTO_DESTINATION (t)]);
      break;
    case THROW_EXPR:
      evaluate (TREE_OPERAND (t, 0));
      leave_for (nullptr);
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

void
tracer::run_switch (tree t)
{
  tree test = bare_value (SWITCH_STMT_COND (t));
  bool is_pragma
      = is_call_of (test, task_marker) || is_call_of (test, parallel_marker);
  formula selector = evaluate (SWITCH_STMT_COND (t));
  if (here.reached)
    on_branch (selector);
  if (symbols.is_derived (selector))
    on_lost_track ();
  int departures = m_departures;
  path selecting = here;
  path breaks;
  jump_targets targets{ &breaks, m_targets ? m_targets->continues : nullptr };
  if (is_pragma)
    targets.breaks = m_targets ? m_targets->breaks : nullptr;
  else
    {

      targets.selecting = &selecting;
      targets.selector = selector;
      walk (SWITCH_STMT_BODY (t), [&] (tree &each) {
        if (TREE_CODE (each) == CASE_LABEL_EXPR && CASE_LOW (each))
          targets.is_matched |= evaluate (CASE_LOW (each)) == selector;
        return TREE_CODE (each) != SWITCH_STMT && spend (1);
      });
      here = {};
    }

  jump_targets *outer = std::exchange (m_targets, &targets);
  evaluate (SWITCH_STMT_BODY (t));
  m_targets = outer;
  if (is_pragma)
    return;
  merge (here, std::move (breaks));
  if (!targets.has_default && !targets.is_matched)
    merge (here, selecting);
  note_dropped_guards (here, selecting.guards);
  restore_guards (selecting.guards, m_departures - departures);
}

void
tracer::run_case (tree label)
{
  if (!m_targets || !m_targets->selecting || !m_targets->selecting->reached)
    return;
  path falling = std::exchange (here, *m_targets->selecting);
  const formula &selector = m_targets->selector;
  formula taken
      = m_targets->is_matched ? 0 : symbols.fresh ({ symbol_kind::truth });
  if (!CASE_LOW (label))
    m_targets->has_default = true;
  else if (CASE_HIGH (label))
    taken = symbols.fresh ({ symbol_kind::truth });
  else
    taken = symbols.is_zero (selector - evaluate (CASE_LOW (label)));
  if (decide (taken) == false)
    here = {};
  assume (taken);
  merge (here, std::move (falling));
}

void
tracer::run_label (tree label)
{
  activation &current = calls.back ();
  if (auto jump = current.jumps.extract (label))
    merge (here, std::move (jump.mapped ()));
  if (here.reached && current.unresolved_labels.count (label))
    lose_track ();
}

void
tracer::run_try (tree t)
{
  path caught = here;
  int departures = m_departures;
  evaluate (TRY_STMTS (t));
  /* The library's handlers only clean up, and throw again.  */
  if (CLEANUP_P (t) || !caught.reached
      || DECL_IN_SYSTEM_HEADER (calls.back ().function))
    return;

  std::vector<tree> handlers;
  walk (TRY_HANDLERS (t), [&] (tree &each) {
    if (TREE_CODE (each) == HANDLER)
      handlers.push_back (each);
    return TREE_CODE (each) != HANDLER;
  });
  path after = std::move (here);
  m_memory.clobber_all (caught.values);
  for (tree handler : handlers)
    {
      here = caught;

      assume (symbols.fresh ({ symbol_kind::truth }));
      evaluate (HANDLER_BODY (handler));
      merge (after, std::move (here));
    }
  here = std::move (after);
  note_dropped_guards (here, caught.guards);
  restore_guards (caught.guards, m_departures - departures);
}

/* The life of an object ends: one of TYPE, or one with a cleanup function.  */
void
tracer::run_cleanup (tree type)
{
  if (type && ends_quietly (type))
    return;

  on_escape (symbols.anything (ptr_type_node), true);
  if (type
      && DECL_IN_SYSTEM_HEADER (
          TYPE_NAME (TYPE_MAIN_VARIANT (strip_array_types (type)))))
    return;

  m_memory.clobber_exposed (here.values);
}

void
tracer::declare (tree decl)
{
  if (!VAR_P (decl) && TREE_CODE (decl) != TYPE_DECL)
    return;
  tree type = TREE_TYPE (decl);
  fix_array_sizes (type);
  if (!VAR_P (decl) || is_global_var (decl) || is_another_name (decl))
    return;
  formula object = make_object (decl, type);
  if (DECL_INITIAL (decl))
    initialize (object, type, DECL_INITIAL (decl));
}

void
tracer::end_scope (tree variables)
{
  for (tree each = variables; each; each = DECL_CHAIN (each))
    if (auto found = calls.back ().objects.find (each);
        found != calls.back ().objects.end ())
      end_life (found->second);
}

}

/* Translating statements.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "translation/translator.h"

#include "compat.h"
#include "frontend/markers.h"
#include "generic/debug-mode.h"

namespace starpu_gcc::translation
{

namespace
{

constexpr int nesting_limit = 120;
constexpr int loop_nesting_limit = 16;

/* The statements of LIST, which is GCC's own or our copy of one.  */
std::vector<tree>
elements_of (tree list)
{
  if (TREE_CODE (list) == TREE_VEC)
    return { list->vec.a, list->vec.a + TREE_VEC_LENGTH (list) };
  std::vector<tree> elements;
  for (tree_stmt_iterator i = tsi_start (list); !tsi_end_p (i); tsi_next (&i))
    if (TREE_CODE (tsi_stmt (i)) != DEBUG_BEGIN_STMT)
      elements.push_back (tsi_stmt (i));
  return elements;
}

/* Append the statements of BODY, without the scopes around them.  */
void
flatten (tree body, std::vector<tree> &list)
{
  if (body && TREE_CODE (body) == BIND_EXPR)
    flatten (BIND_EXPR_BODY (body), list);
  else if (body
           && (TREE_CODE (body) == TREE_VEC
               || TREE_CODE (body) == STATEMENT_LIST)
           && !is_lowered_loop (elements_of (body)))
    for (tree each : elements_of (body))
      flatten (each, list);
  else if (body)
    list.push_back (body);
}

bool
falls_through (const ir::statements &list)
{
  return list.empty () || !list.back ().is (ir::action::exit);
}

}

ir::statements
translator::collect (const std::function<void ()> &action)
{
  if (++m_nesting > nesting_limit)
    refuse ("statements and calls are nested over "
            + std::to_string (nesting_limit) + " deep");
  ir::statements outer = std::exchange (code, {});
  action ();
  m_nesting--;
  return std::exchange (code, std::move (outer));
}

std::optional<object>
translator::statement (tree t)
{
  switch (TREE_CODE (t))
    {
    case TREE_VEC:
    case STATEMENT_LIST:
      return sequence (elements_of (t));
    case BIND_EXPR:
      return evaluate (BIND_EXPR_BODY (t));
    case DECL_EXPR:
      declaration (DECL_EXPR_DECL (t));
      break;
    case IF_STMT:
      if (ELSE_CLAUSE (t) || !debug_mode::is_failure (THEN_CLAUSE (t)))
        conditional (build3 (COND_EXPR, void_type_node, IF_COND (t),
                             THEN_CLAUSE (t), ELSE_CLAUSE (t)));
      break;
    case TRY_FINALLY_EXPR:
      /* A function that is imported from a module has had its parallel loops
         marked.  */
      return is_marked (t) ? std::optional (evaluate (TREE_OPERAND (t, 0)))
                           : std::nullopt;
    case CLEANUP_STMT:
      /* Nothing throws on a device, and bookkeeping needs no undoing.  */
      if (!CLEANUP_EH_ONLY (t)
          && !(
              CLEANUP_DECL (t)
              && debug_mode::is_otherwise_plain (TREE_TYPE (CLEANUP_DECL (t)))))
        return {};
      return evaluate (CLEANUP_BODY (t));
    case FOR_STMT:
    case WHILE_STMT:
    case DO_STMT:
    case BREAK_STMT:
    case CONTINUE_STMT:
      if (has_newer_loop_syntax (t))
        refuse ("it uses a named loop, or a declaration as a loop's condition");
      if (is_written_loop (t))
        loop (decode_loop (t));
      else
        emit (ir::exit_block (TREE_CODE (t) == BREAK_STMT
                                  ? frames.back ().break_label
                                  : frames.back ().continue_label));
      break;
    case SWITCH_STMT:
      selection (SWITCH_STMT_COND (t), SWITCH_STMT_BODY (t));
      break;
    case SWITCH_EXPR:
      selection (SWITCH_COND (t), SWITCH_BODY (t));
      break;
    case GOTO_EXPR:
      jump (GOTO_DESTINATION (t));
      break;
    case RETURN_EXPR:
      leave (TREE_OPERAND (t, 0));
      break;
    case LABEL_EXPR:
    case PREDICT_EXPR:
    case USING_STMT:
    case DEBUG_BEGIN_STMT:
      break;
    default:
      return {};
    }
  return object ();
}

void
translator::declaration (tree decl)
{
  if (TREE_CODE (decl) != TYPE_DECL && !VAR_P (decl))
    return;
  /* The sizes of arrays are taken now.  */
  tree type = TREE_TYPE (decl);
  for (tree part = type;
       POINTER_TYPE_P (part) || TREE_CODE (part) == ARRAY_TYPE;
       part = TREE_TYPE (part))
    if (TREE_CODE (part) == ARRAY_TYPE && TYPE_SIZE_UNIT (part))
      evaluate (TYPE_SIZE_UNIT (part));
  if (!VAR_P (decl) || is_global_var (decl) || DECL_HAS_VALUE_EXPR_P (decl))
    return;

  set_position (DECL_SOURCE_LOCATION (decl));
  tree initial = DECL_INITIAL (decl);
  if (TREE_CODE (type) == ARRAY_TYPE && TREE_READONLY (decl))
    if (expr data = constant_data (initial, type))
      {
        frames.back ().objects[decl] = { ir::element (
            ir::table (name_of (decl), data), ir::number (0)) };
        return;
      }
  frames.back ().objects.erase (decl);
  object declared = variable (decl);
  if (initial)
    initialize (declared, initial, type);
}

void
translator::loop (const written_loop &parts)
{
  evaluate (parts.start);
  int end = ir::new_label ();
  int next = ir::new_label ();
  auto iterate = [&] {
    /* A `break' in the test or the step, which takes a statement expression,
       leaves the enclosing loop.  */
    int outer_end = std::exchange (frames.back ().break_label, end);
    int outer_next = std::exchange (frames.back ().continue_label, next);
    emit (ir::block (next, collect ([&] { evaluate (parts.body); })));
    frames.back ().break_label = outer_end;
    frames.back ().continue_label = outer_next;
    evaluate (parts.step);
  };
  repeat (parts.test, parts.tests_first, iterate, end);
}

/* Emit a loop that runs what BODY emits while TEST, which may be null, holds.
   END labels the block around it.  */
void
translator::repeat (tree test, bool tests_first,
                    const std::function<void ()> &body, int end)
{
  ir::statement result{
    ir::action::repeat, m_where, {}, ir::truth_value (true)
  };
  /* A macro's `do ... while (0)' is no loop.  */
  bool repeats
      = tests_first || !integer_zerop (tree_strip_any_location_wrapper (test));
  if (repeats)
    {
      loops.push_back (m_where);
      result.promised = std::exchange (m_promised, false);
    }
  if ((m_loop_nesting += repeats) > loop_nesting_limit)
    refuse ("loops are nested over " + std::to_string (loop_nesting_limit)
            + " deep");

  auto emit_test = [&] {
    expr goes_on = test ? condition (test) : ir::truth_value (true);
    if (tests_first && code.empty ())
      result.value = goes_on;
    else
      emit (ir::branch (ir::negation (goes_on),
                        { ir::exit_block (end, m_where) }));
  };
  result.body = collect ([&] {
    if (tests_first)
      emit_test ();
    body ();
    if (!tests_first && repeats)
      emit_test ();
  });
  emit (ir::block (end, repeats ? ir::statements{ result } : result.body));
  m_loop_nesting -= repeats;
}

void
translator::selection (tree chooser, tree body)
{
  std::vector<tree> list;
  flatten (body, list);
  if (is_parallel_marker (bare_statement (chooser)))
    {
      m_promised = true;
      for (tree each : list)
        if (TREE_CODE (each) != CASE_LABEL_EXPR)
          evaluate (each);
      return;
    }

  expr chosen = snapshot (value (chooser), ":chosen");
  auto matches = [&] (tree label) {
    auto end = [&] (tree bound) {
      return ir::convert (chosen->type, value (bound));
    };
    if (!CASE_HIGH (label))
      return ir::equal (chosen, end (CASE_LOW (label)));
    return ir::both (ir::negation (ir::less (chosen, end (CASE_LOW (label)))),
                     ir::negation (ir::less (end (CASE_HIGH (label)), chosen)));
  };
  auto light = [&] (expr test) {
    return test->weight > 64 ? ir::truth (snapshot (test)) : test;
  };

  int end = ir::new_label ();
  int outer_end = std::exchange (frames.back ().break_label, end);
  emit (ir::block (
      end, collect ([&] {
        expr any = ir::truth_value (false);
        for (tree each : list)
          if (TREE_CODE (each) == CASE_LABEL_EXPR && CASE_LOW (each))
            any = light (ir::either (any, matches (each)));

        expr reached = ir::truth_value (false);
        for (auto each = list.begin (); each != list.end ();)
          {
            for (; each != list.end () && TREE_CODE (*each) == CASE_LABEL_EXPR;
                 ++each)
              reached = light (ir::either (reached, CASE_LOW (*each)
                                                        ? matches (*each)
                                                        : ir::negation (any)));
            ir::statements arm = collect ([&] {
              for (;
                   each != list.end () && TREE_CODE (*each) != CASE_LABEL_EXPR;
                   ++each)
                evaluate (*each);
            });
            emit (ir::branch (reached, arm));
            if (!falls_through (arm))
              reached = ir::truth_value (false);
          }
      })));
  frames.back ().break_label = outer_end;
}

/* Make the result a copy of what REFERENCE refers to.  */
void
translator::return_copy (tree reference)
{
  while (CONVERT_EXPR_P (reference) || TREE_CODE (reference) == NON_LVALUE_EXPR)
    reference = TREE_OPERAND (reference, 0);
  if (TREE_CODE (reference) != COND_EXPR)
    {
      expr referred = pointee (reference).data;
      return emit (ir::assign (frames.back ().result.data, referred));
    }
  expr test = condition (TREE_OPERAND (reference, 0));
  ir::statements first
      = collect ([&] { return_copy (TREE_OPERAND (reference, 1)); });
  emit (ir::branch (test, first, collect ([&] {
                      return_copy (TREE_OPERAND (reference, 2));
                    })));
}

void
translator::leave (tree returned)
{
  if (frames.back ().returns_copy)
    return_copy (TREE_OPERAND (bare_statement (returned), 1));
  else
    evaluate (returned);
  emit (ir::exit_block (frames.back ().return_label));
}

}

/* Turning the markers of pragmas into calls of the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/statements.h"

#include "frontend/markers.h"
#include "generic/loops.h"
#include "lowering/launch-pragmas.h"
#include "lowering/runtime.h"
#include "lowering/storage.h"
#include "arguments.h"
#include "messages.h"
#include "targets.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* A call of the statement marker, taken apart.  */
struct pragma_call
{
  location_t location;
  std::string name;
  std::string clause;
  /* Whether the first operand is a string literal.  */
  bool is_literal = false;
  /* The first operand's type, which has not decayed, and what it names.  */
  tree type = NULL_TREE;
  element_run operand{};
  tree count = NULL_TREE;
  tree owner = NULL_TREE;
};

tree
nothing (const pragma_call &pragma)
{
  return build_empty_stmt (pragma.location);
}

tree
refuse (const pragma_call &pragma, const char *problem)
{
  error_at (pragma.location, "%<#pragma starpu %s%> %s", pragma.name.c_str (),
            problem);
  return nothing (pragma);
}

/* Fill in PRAGMA's operands from MARKER, and tell whether they make sense.  */
bool
read_operands (pragma_call &pragma, tree marker)
{
  /* C++ passes the operand's address; C, a null pointer to its type first.  */
  int next = c_dialect_cxx () ? 1 : 2;
  int end = call_expr_nargs (marker);
  if (pragma.clause == "owner")
    pragma.owner = CALL_EXPR_ARG (marker, --end);
  if (pragma.owner && !INTEGRAL_TYPE_P (TREE_TYPE (pragma.owner)))
    {
      refuse (pragma, "needs an integer as its owner");
      return false;
    }
  if (end <= next)
    return true;
  pragma.type = TREE_TYPE (TREE_TYPE (CALL_EXPR_ARG (marker, 1)));
  pragma.is_literal = TREE_CODE (pragma.type) == ARRAY_TYPE
                      && string_value (CALL_EXPR_ARG (marker, next));
  tree value = save_expr (CALL_EXPR_ARG (marker, next++));

  if (auto elements = elements_at (value, pragma.type))
    pragma.operand = *elements;
  else if (TREE_CODE (pragma.type) == POINTER_TYPE
           && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (pragma.type)))
    {
      if (c_dialect_cxx ())
        value = save_expr (build1 (INDIRECT_REF, pragma.type, value));
      pragma.operand = storage_at (value, TREE_TYPE (pragma.type));
      if (pragma.clause != "variable")
        pragma.operand
            = { value, NULL_TREE, size_of (TREE_TYPE (pragma.type)) };
    }
  else
    {
      error_at (pragma.location,
                "%<#pragma starpu %s%> needs a pointer or an array, not %qT",
                pragma.name.c_str (), TYPE_MAIN_VARIANT (pragma.type));
      return false;
    }

  if (end <= next)
    return true;
  pragma.count = CALL_EXPR_ARG (marker, next);
  tree constant = c_fully_fold (pragma.count, false, nullptr);
  if (!INTEGRAL_TYPE_P (TREE_TYPE (pragma.count)))
    refuse (pragma, "needs an integer as its count");
  else if (TREE_CODE (constant) == INTEGER_CST
           && !TYPE_UNSIGNED (TREE_TYPE (constant))
           && tree_int_cst_sgn (constant) < 0)
    refuse (pragma, "has a negative count");
  else
    {
      if (TREE_CODE (constant) == INTEGER_CST)
        pragma.count = constant;
      return true;
    }
  return false;
}

tree
refuse_unsized (const pragma_call &pragma)
{
  error_at (pragma.location,
            "%<#pragma starpu %s%> cannot count the elements of %qT, which "
            "have no size; cast it to the type of its elements",
            pragma.name.c_str (), TYPE_MAIN_VARIANT (pragma.type));
  return nothing (pragma);
}

tree
lower_register (const pragma_call &pragma)
{
  const element_run &run = pragma.operand;
  if (pragma.is_literal)
    return refuse (pragma, "cannot take a string literal, which has no name to "
                           "unregister it by; put the text in an array");
  if (!run.element_size)
    return refuse_unsized (pragma);
  if (!pragma.count && !run.count)
    return refuse (pragma, "needs a count, as its operand is not an array of "
                           "known size; write 'register PTR, COUNT'");
  if (!pragma.count || !run.count)
    return call_with_site (
        pragma.location, RUNTIME_FUNCTION (starpu_gcc_register),
        { run.pointer, pragma.count ? pragma.count : run.count,
          run.element_size });

  if (TREE_CODE (pragma.count) == INTEGER_CST
      && TREE_CODE (run.count) == INTEGER_CST
      && !tree_int_cst_equal (pragma.count, run.count))
    error_at (pragma.location,
              "%<#pragma starpu register%> has a count of %E for an array of "
              "%E elements; leave the count out, or pass %<&ARRAY[0]%> to "
              "register a part",
              pragma.count, run.count);
  return call_with_site (
      pragma.location, RUNTIME_FUNCTION (starpu_gcc_register_array),
      { run.pointer, pragma.count, run.element_size, run.count });
}

tree
lower_wait (const pragma_call &pragma, tree function)
{
  const element_run &run = pragma.operand;
  tree count = pragma.count ? pragma.count : run.count;
  if (pragma.count && !run.element_size)
    return refuse_unsized (pragma);
  if (is_in_task_body (function))
    return call_with_site (pragma.location,
                           RUNTIME_FUNCTION (starpu_gcc_wait_in_task), {});
  if (!pragma.type)
    return call_with_site (pragma.location, RUNTIME_FUNCTION (starpu_gcc_wait),
                           {});
  if (!count || !run.element_size)
    return call_with_site (pragma.location,
                           RUNTIME_FUNCTION (starpu_gcc_wait_pointer),
                           { run.pointer });
  return call_with_site (pragma.location,
                         RUNTIME_FUNCTION (starpu_gcc_wait_elements),
                         { run.pointer, count, run.element_size });
}

/* A `reads' or `writes' pragma, which is MARKER, leaves no code.  The analysis
   finds it in the body as that was written.  */
tree
lower_footprint (const pragma_call &pragma, tree marker)
{
  if (!pragma.operand.element_size)
    return refuse_unsized (pragma);
  if (!pragma.count && !pragma.operand.count)
    return refuse (pragma, "needs a count, as its operand is not an array of "
                           "known size; write 'PTR, COUNT'");
  for (int i = c_dialect_cxx () ? 3 : 4; i < call_expr_nargs (marker); i++)
    if (!INTEGRAL_TYPE_P (TREE_TYPE (CALL_EXPR_ARG (marker, i))))
      return refuse (pragma, "needs integers in its 'strided' clause");
  if (find_tree (marker, [] (tree t) {
        tree_code code = TREE_CODE (t);
        return code == MODIFY_EXPR || code == PREINCREMENT_EXPR
               || code == POSTINCREMENT_EXPR || code == PREDECREMENT_EXPR
               || code == POSTDECREMENT_EXPR;
      }))
    return refuse (
        pragma, "has side effects, which it would not have without the plugin");
  return nothing (pragma);
}

/* The code for MARKER, a call of the statement marker in FUNCTION.  */
tree
lower_statement (tree marker, tree function)
{
  const char *spelled = string_value (CALL_EXPR_ARG (marker, 0));
  std::string action = spelled ? spelled : "";
  size_t space = std::min (action.find (' '), action.size ());
  pragma_call pragma{ EXPR_LOCATION (marker), action.substr (0, space),
                      action.substr (std::min (space + 1, action.size ())) };
  if (!read_operands (pragma, marker))
    return nothing (pragma);

  location_t where = pragma.location;
  tree pointer = pragma.operand.pointer;
  tree clause = int_constant (!pragma.clause.empty ());
  if (pragma.clause == "distributed")
    return call_with_site (
        where, RUNTIME_FUNCTION (starpu_gcc_distributed_needs_option_mpi), {});
  if (pragma.name == "initialize")
    return call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_initialize), {});
  if (pragma.name == "shutdown")
    return call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_shutdown), {});
  if (pragma.name == "wait")
    return lower_wait (pragma, function);
  if (!pointer)
    return nothing (pragma);
  if (pragma.name == "reads" || pragma.name == "writes")
    return lower_footprint (pragma, marker);
  if (pragma.owner)
    return build2 (COMPOUND_EXPR, void_type_node,
                   call_with_site (where,
                                   RUNTIME_FUNCTION (starpu_gcc_next_owner),
                                   { pragma.owner }),
                   lower_register (pragma));
  if (pragma.name == "register")
    return lower_register (pragma);
  if (pragma.name == "unregister")
    return call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_unregister),
                           { pointer, clause });
  if (pragma.name == "acquire")
    return call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_acquire),
                           { pointer, clause });
  return call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_release),
                         { pointer });
}

/* The statements of BODY, without those that only help debugging.  */
std::vector<tree>
statements_of (tree body)
{
  while (body && TREE_CODE (body) == BIND_EXPR)
    body = BIND_EXPR_BODY (body);
  if (!body)
    return {};
  if (TREE_CODE (body) != STATEMENT_LIST)
    return { bare_statement (body) };
  std::vector<tree> statements;
  for (tree_stmt_iterator i = tsi_start (body); !tsi_end_p (i); tsi_next (&i))
    if (TREE_CODE (tsi_stmt (i)) != DEBUG_BEGIN_STMT)
      statements.push_back (bare_statement (tsi_stmt (i)));
  return statements;
}

/* Check that the `task' pragma, which is the condition of the switch STATEMENT,
   is before a task call.  */
void
check_task_pragma (tree statement, location_t where)
{
  std::vector<tree> body = statements_of (SWITCH_STMT_BODY (statement));
  /* The label comes first.  */
  tree called = body.size () == 2 ? body[1] : NULL_TREE;
  if (called == error_mark_node || (body.size () < 2 && seen_error ()))
    return;
  if (!called || TREE_CODE (called) != CALL_EXPR
      || !VOID_TYPE_P (TREE_TYPE (called)))
    error_at (where, "%<#pragma starpu task%> must be followed by a statement "
                     "that calls a task");
  else if (tree callee = get_callee_fndecl (called);
           callee && !is_task (callee))
    error_at (where,
              "%<#pragma starpu task%> must be followed by a statement that "
              "calls a task, and this one calls something else");
}

/* Where the last statement inside SCOPE is.  A loop's declarations come before
   the loop.  */
tree *
last_statement (tree &scope)
{
  if (scope && TREE_CODE (scope) == BIND_EXPR)
    return last_statement (BIND_EXPR_BODY (scope));
  if (scope
      && strcmp (get_tree_code_name (TREE_CODE (scope)), "cleanup_stmt") == 0)
    return last_statement (TREE_OPERAND (scope, 0));
  if (!scope || TREE_CODE (scope) != STATEMENT_LIST)
    return &scope;
  for (tree_stmt_iterator i = tsi_last (scope); !tsi_end_p (i); tsi_prev (&i))
    if (TREE_CODE (tsi_stmt (i)) != DEBUG_BEGIN_STMT)
      return last_statement (*tsi_stmt_ptr (i));
  return &scope;
}

/* Prepare the loop after the `parallel' pragma of FUNCTION, which is the
   condition of the switch STATEMENT.  */
void
lower_parallel_pragma (tree statement, location_t where, tree function,
                       loop_preparer prepare_loop)
{
  tree &last = *last_statement (SWITCH_STMT_BODY (statement));
  if (!last || last == error_mark_node)
    return;
  if (!is_written_loop (last))
    error_at (where, "%<#pragma starpu parallel%> must be followed by a loop");
  /* In an `offload' task the pragma is only a promise to the kernel generator,
     so the loop is left alone, except in the checking build.  */
  else if ((settings.check || !has_attribute (function, "offload"))
           && !seen_error ())
    prepare_loop (last, function);
}

/* The call-site pass moves the resulting call next to the task's.  */
tree
lower_task_pragma (tree marker)
{
  location_t where = EXPR_LOCATION (marker);
  const char *name = string_value (CALL_EXPR_ARG (marker, 0));
  tree priority = call_expr_nargs (marker) > 1 ? CALL_EXPR_ARG (marker, 1)
                                               : integer_zero_node;
  if (!INTEGRAL_TYPE_P (TREE_TYPE (priority)))
    {
      error_at (where, "the priority of %<#pragma starpu task%> must be an "
                       "integer");
      return integer_zero_node;
    }
  tree target = int_constant (
      find_target (name ? name : "").value_or (STARPU_GCC_ANY_TARGET));
  return build2 (COMPOUND_EXPR, integer_type_node,
                 call (where, RUNTIME_FUNCTION (starpu_gcc_call_options),
                       { priority, target }),
                 integer_zero_node);
}

bool
is_end_marker (tree marker)
{
  const char *action = string_value (CALL_EXPR_ARG (marker, 0));
  return action && strcmp (action, end_action) == 0;
}

bool
is_footprint_marker (tree t)
{
  const char *action = is_call_of (t, statement_marker)
                           ? string_value (CALL_EXPR_ARG (t, 0))
                           : nullptr;
  return action
         && (strncmp (action, "reads", 5) == 0
             || strncmp (action, "writes", 6) == 0);
}

/* Add to OPENING the `reads' and `writes' pragmas that STATEMENT begins with,
   and tell whether it does nothing else.  */
bool
find_opening_pragmas (tree statement, std::unordered_set<tree> &opening)
{
  if (!statement || IS_EMPTY_STMT (statement))
    return true;
  statement = bare_statement (statement);
  auto all_of = [&] (const std::vector<tree> &parts) {
    return std::all_of (parts.begin (), parts.end (), [&] (tree each) {
      return find_opening_pragmas (each, opening);
    });
  };
  std::string code = get_tree_code_name (TREE_CODE (statement));
  if (is_footprint_marker (statement))
    return opening.insert (statement).second;
  if (code == "statement_list" || code == "bind_expr")
    return all_of (statements_of (statement));
  if (code == "if_stmt" || code == "cond_expr")
    return all_of (
        { TREE_OPERAND (statement, 1), TREE_OPERAND (statement, 2) });
  if (code == "for_stmt")
    return all_of ({ FOR_BODY (statement) });
  if (code == "must_not_throw_expr" || code == "eh_spec_block"
      || code == "cleanup_stmt" || code == "try_finally_expr")
    return all_of ({ TREE_OPERAND (statement, 0) });
  /* Declarations, a loop's first value, and the sizes of the parameters'
     rows.  */
  return code == "decl_expr" || code == "save_expr" || code == "compound_expr"
         || code == "c_maybe_const_expr" || !TREE_SIDE_EFFECTS (statement)
         || (is_call_of (statement, statement_marker)
             && is_end_marker (statement))
         || ((code == "modify_expr" || code == "init_expr")
             && DECL_P (TREE_OPERAND (statement, 0))
             && !is_global_var (TREE_OPERAND (statement, 0)));
}

}

void
lower_pragmas (tree function, loop_preparer prepare_loop)
{
  /* In braces a pragma has a statement after it: its end marker, at least.  */
  std::unordered_set<tree> braced;
  std::unordered_set<tree> opening;
  find_opening_pragmas (DECL_SAVED_TREE (function), opening);
  walk (DECL_SAVED_TREE (function), [&] (tree &t) {
    if (TREE_CODE (t) == STATEMENT_LIST)
      {
        std::vector<tree> statements = statements_of (t);
        for (size_t i = 0; i + 1 < statements.size (); i++)
          if (is_call_of (statements[i], statement_marker))
            braced.insert (statements[i]);
      }
    else if (TREE_CODE (t) == SWITCH_STMT)
      {
        tree condition = bare_statement (SWITCH_STMT_COND (t));
        if (is_call_of (condition, task_marker))
          check_task_pragma (t, EXPR_LOCATION (condition));
        else if (is_call_of (condition, parallel_marker))
          lower_parallel_pragma (t, EXPR_LOCATION (condition), function,
                                 prepare_loop);
      }
    else if (is_call_of (t, parallel_marker))
      t = build_int_cst (integer_type_node, lowered_parallel_marker);
    else if (is_call_of (t, task_marker))
      t = lower_task_pragma (t);
    else if (is_call_of (t, statement_marker))
      {
        if (!braced.count (t) && !is_end_marker (t))
          warn (warning_kind::pragma_body, EXPR_LOCATION (t),
                "this pragma is the whole body of the statement before it, "
                "but without the plugin the next statement is; put braces "
                "around it");
        if (is_footprint_marker (t) && !opening.count (t))
          error_at (EXPR_LOCATION (t),
                    "a %<reads%> or %<writes%> pragma must be at the start of "
                    "its function, alone or in %<if%> and %<for%> statements "
                    "that hold nothing else");
        if (is_launch_marker (t))
          note_launch_pragma (function);
        else
          t = lower_statement (t, function);
      }
    return true;
  });
}

}

/* Giving a loop that follows `#pragma starpu parallel' a form that can be
   shared.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/counted.h"

#include "compat.h"
#include "frontend/markers.h"
#include "generic/cxx.h"
#include "generic/loops.h"
#include "loops/expressions.h"
#include "lowering/runtime.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

/* Thrown for a loop that cannot be shared.  PROBLEM completes "this loop cannot
   be parallel:".  */
struct uncounted
{
  location_t where;
  const char *problem;
};

/* A variable that goes up or down by STEP.  For an iterator that is 1 or -1,
   and ADVANCE is how the source says it.  */
struct induction
{
  tree variable;
  tree step;
  tree advance = NULL_TREE;
};

tree
signed_type ()
{
  return tree_type<int64_t> ();
}

/* The call of the marker NAME with the addresses of VARIABLES.  It is gone
   before those need to have any.  */
tree
marker (location_t where, const char *name, const std::vector<tree> &variables)
{
  std::vector<tree> arguments = { integer_zero_node };
  for (tree each : variables)
    arguments.push_back (
        build1 (ADDR_EXPR, build_pointer_type (TREE_TYPE (each)), each));
  return call (where,
               external_function (
                   name, build_varargs_function_type_list (
                             void_type_node, integer_type_node, NULL_TREE)),
               arguments);
}

/* The local variable that E is, or is the address of; or null.  */
tree
variable_in (tree e)
{
  e = bare (e);
  if (TREE_CODE (e) == ADDR_EXPR)
    e = bare (TREE_OPERAND (e, 0));
  return (VAR_P (e) || TREE_CODE (e) == PARM_DECL) && !is_global_var (e)
                 && !DECL_HAS_VALUE_EXPR_P (e) && !TREE_THIS_VOLATILE (e)
             ? e
             : NULL_TREE;
}

/* Refuse the ways out of BODY other than its end and `continue'.  */
void
check_exits (tree body, tree function)
{
  std::set<tree> labels;
  walk (body, [&] (tree t) {
    if (TREE_CODE (t) == LABEL_EXPR)
      labels.insert (LABEL_EXPR_LABEL (t));
    return true;
  });
  walk (body, [&] (tree t) {
    if (TREE_CODE (t) == RETURN_EXPR)
      throw uncounted{ EXPR_LOCATION (t), "'return' leaves it" };
    if (TREE_CODE (t) == GOTO_EXPR && !labels.count (GOTO_DESTINATION (t)))
      throw uncounted{ EXPR_LOCATION (t), "a jump leaves it" };
    if ((TREE_CODE (t) == BREAK_STMT || TREE_CODE (t) == CONTINUE_STMT)
        && has_newer_loop_syntax (t))
      throw uncounted{ EXPR_LOCATION (t),
                       "it has a 'break' or a 'continue' with a name" };
    return true;
  });
  walk (body, [&] (tree t) {
    if (TREE_CODE (t) == BREAK_STMT)
      throw uncounted{ EXPR_LOCATION (t), "'break' leaves it" };
    return !is_written_loop (t) && TREE_CODE (t) != SWITCH_STMT;
  });
  if (!labels.empty ())
    walk (DECL_SAVED_TREE (function), [&] (tree t) {
      if (TREE_CODE (t) == GOTO_EXPR && labels.count (GOTO_DESTINATION (t)))
        throw uncounted{ EXPR_LOCATION (t), "a jump enters it" };
      return t != body;
    });
}

class loop_reader
{
public:
  loop_reader (tree loop, tree function)
      : m_loop (loop), m_function (function), m_where (EXPR_LOCATION (loop))
  {
  }

  tree
  rewrite ()
  {
    if (TREE_CODE (m_loop) != FOR_STMT)
      throw uncounted{ m_where, "it is not a 'for' loop" };
    if (!FOR_COND (m_loop) || !FOR_EXPR (m_loop)
        || has_newer_loop_syntax (m_loop))
      refuse ();
    check_exits (FOR_BODY (m_loop), m_function);
    read_step (FOR_EXPR (m_loop));

    tree test = bare (FOR_COND (m_loop));
    while (TREE_CODE (test) == ANNOTATE_EXPR)
      test = bare (TREE_OPERAND (test, 0));
    std::vector<tree> code;
    if (FOR_INIT_STMT (m_loop))
      code.push_back (FOR_INIT_STMT (m_loop));
    for (induction &each : m_inductions)
      if (!TREE_CONSTANT (each.step))
        each.step = evaluate (each.step, "step", code);
    tree count = evaluate (m_inductions[0].advance ? count_iterators (test)
                                                   : count_numbers (test, code),
                           "count", code);
    tree first = evaluate (build_zero_cst (signed_type ()), "first", code);
    tree limit = evaluate (count, "limit", code);
    tree number = evaluate (first, "number", code);

    std::vector<tree> named = { first, limit, number };
    std::vector<tree> steps
        = { assign (number, build2 (PLUS_EXPR, signed_type (), number,
                                    build_one_cst (signed_type ()))) };
    for (const induction &each : m_inductions)
      {
        named.push_back (each.variable);
        steps.push_back (each.advance
                             ? each.advance
                             : advance (each, build_one_cst (signed_type ())));
      }
    FOR_INIT_STMT (m_loop) = NULL_TREE;
    FOR_COND (m_loop) = build2 (LT_EXPR, boolean_type_node, number, limit);
    FOR_EXPR (m_loop) = in_sequence (steps);
    FOR_BODY (m_loop) = with_cleanup (
        in_sequence ({ FOR_BODY (m_loop) ? FOR_BODY (m_loop)
                                         : build_empty_stmt (m_where) }),
        marker (m_where, iteration_marker, {}));
    code.push_back (with_cleanup (
        in_sequence ({ assign (number, first), advance_all (first), m_loop }),
        in_sequence (
            { marker (m_where, region_marker, named), advance_all (count) })));
    /* A module's interface keeps a scope's variables only through its
       block.  */
    tree result
        = build3 (BIND_EXPR, void_type_node, m_locals, in_sequence (code),
                  build_block (m_locals, NULL_TREE, NULL_TREE, NULL_TREE));
    TREE_SIDE_EFFECTS (result) = 1;
    return result;
  }

private:
  [[noreturn]] void
  refuse () const
  {
    throw uncounted{ m_where, "it does not count; compare a local counter with "
                              "a bound, and add a fixed step to it" };
  }

  tree
  evaluate (tree value, const char *name, std::vector<tree> &code)
  {
    tree variable = local_variable (
        m_function, TYPE_MAIN_VARIANT (TREE_TYPE (value)), name);
    DECL_CHAIN (variable) = std::exchange (m_locals, variable);
    code.push_back (cxx::full_expression (assign (variable, value)));
    return variable;
  }

  bool
  uses_counter (tree e) const
  {
    return std::any_of (
        m_inductions.begin (), m_inductions.end (),
        [=] (const induction &each) { return mentions (e, each.variable); });
  }

  void
  read_step (tree written)
  {
    tree step = bare (bare_statement (written));
    tree_code code = TREE_CODE (step);
    if (code == COMPOUND_EXPR)
      {
        /* A step with side effects is first computed on its own.  */
        if (tree_code first
            = TREE_CODE (bare_statement (TREE_OPERAND (step, 0)));
            first != SAVE_EXPR && first != TARGET_EXPR)
          read_step (TREE_OPERAND (step, 0));
        return read_step (TREE_OPERAND (step, 1));
      }
    if (tree called = find_tree (step, is_call); called && code != MODIFY_EXPR
                                                 && !is_increment (step)
                                                 && argument_count (called) > 0)
      {
        tree callee = direct_callee (called);
        tree variable = variable_in (call_argument (called, 0));
        if (!variable
            || !(is_operator (callee, "++") || is_operator (callee, "--")))
          refuse ();
        if (cxx::has_destructor (TREE_TYPE (variable)))
          throw uncounted{
            m_where, "its iterator has a destructor; count with an index"
          };
        return m_inductions.push_back (
            { variable,
              build_int_cst (signed_type (),
                             is_operator (callee, "++") ? 1 : -1),
              written });
      }

    tree variable = is_increment (step) || code == MODIFY_EXPR
                        ? variable_in (TREE_OPERAND (step, 0))
                        : NULL_TREE;
    if (!variable
        || !(INTEGRAL_TYPE_P (TREE_TYPE (variable))
             || TREE_CODE (TREE_TYPE (variable)) == POINTER_TYPE))
      refuse ();
    tree amount = TREE_OPERAND (step, 1);
    bool goes_down = code == PREDECREMENT_EXPR || code == POSTDECREMENT_EXPR;
    if (code == MODIFY_EXPR)
      {
        tree sum = bare (amount);
        while (TREE_CODE (sum) == COMPOUND_EXPR)
          sum = bare (TREE_OPERAND (sum, 1));
        goes_down = TREE_CODE (sum) == MINUS_EXPR;
        if (!goes_down && TREE_CODE (sum) != PLUS_EXPR
            && TREE_CODE (sum) != POINTER_PLUS_EXPR)
          refuse ();
        int own = !goes_down && bare (TREE_OPERAND (sum, 1)) == variable;
        amount = TREE_OPERAND (sum, !own);
        if (bare (TREE_OPERAND (sum, own)) != variable
            || mentions (amount, variable) || uses_counter (amount)
            || SCALAR_FLOAT_TYPE_P (TREE_TYPE (amount)))
          refuse ();
      }
    /* An unsigned counter goes down by adding a large number.  */
    amount = c_fully_fold (amount, false, nullptr);
    amount = fold_convert (
        signed_type (),
        fold_convert (signed_type_for (TREE_TYPE (amount)), amount));
    m_inductions.push_back ({ variable, goes_down ? fold_build1 (
                                            NEGATE_EXPR, signed_type (), amount)
                                                  : amount });
  }

  /* Move the counter that SIDE, an operand of the test, follows to the front;
     and tell whether there is one.  */
  bool
  is_counted (tree side)
  {
    side = bare (side);
    if (TREE_CODE (side) == FLOAT_EXPR)
      side = bare (TREE_OPERAND (side, 0));
    if ((TREE_CODE (side) == PLUS_EXPR || TREE_CODE (side) == MINUS_EXPR
         || TREE_CODE (side) == POINTER_PLUS_EXPR)
        && !uses_counter (TREE_OPERAND (side, 1)))
      side = TREE_OPERAND (side, 0);
    for (induction &each : m_inductions)
      if (each.advance ? mentions (side, each.variable)
                       : each.variable == bare (side))
        {
          std::swap (each, m_inductions[0]);
          return true;
        }
    return false;
  }

  tree
  count_iterators (tree test)
  {
    /* From C++20 on, `!=' may be written in terms of `==', and `<' of
       `<=>'.  */
    bool is_inclusive
        = TREE_CODE (test) == LE_EXPR || TREE_CODE (test) == GE_EXPR;
    tree called = NULL_TREE;
    walk (test, [&] (tree t) {
      tree found = call_in (t);
      if (!called && found && call_expr_nargs (found) == 2
          && uses_counter (found))
        {
          is_inclusive |= is_operator (get_callee_fndecl (found), "<=")
                          || is_operator (get_callee_fndecl (found), ">=");
          for (const char *name : { "!=", "==", "<", ">", "<=", ">=", "<=>" })
            if (is_operator (get_callee_fndecl (found), name)
                && mentions_directly (found))
              called = found;
        }
      return !called;
    });
    int own = called && uses_counter (CALL_EXPR_ARG (called, 1));
    if (!called || uses_counter (CALL_EXPR_ARG (called, !own))
        || !is_counted (CALL_EXPR_ARG (called, own)))
      refuse ();
    tree bound = CALL_EXPR_ARG (called, !own);
    if (POINTER_TYPE_P (TREE_TYPE (bound)))
      bound = build1 (INDIRECT_REF, TREE_TYPE (TREE_TYPE (bound)), bound);
    tree distance = cxx::binary_operation (m_where, MINUS_EXPR, bound,
                                           m_inductions[0].variable);
    if (!distance || !INTEGRAL_TYPE_P (TREE_TYPE (distance)))
      throw uncounted{ m_where, "its iterators have no random access; copy the "
                                "elements, or pointers to them, to a vector" };
    tree count = build2 (MULT_EXPR, signed_type (),
                         fold_convert (signed_type (), distance),
                         m_inductions[0].step);
    return build2 (MAX_EXPR, signed_type (),
                   build2 (PLUS_EXPR, signed_type (), count,
                           build_int_cst (signed_type (), is_inclusive)),
                   build_zero_cst (signed_type ()));
  }

  /* Whether the counter is an argument of CALLED itself, and not of a call
     inside it.  */
  bool
  mentions_directly (tree called) const
  {
    return std::none_of (&CALL_EXPR_ARG (called, 0),
                         &CALL_EXPR_ARG (called, 1) + 1,
                         [this] (tree argument) {
                           return find_tree (argument,
                                             [this] (tree t) {
                                               return TREE_CODE (t) == CALL_EXPR
                                                      && uses_counter (t);
                                             })
                                  != NULL_TREE;
                         });
  }

  /* The trip count for TEST.  What it needs first is appended to CODE.  */
  tree
  count_numbers (tree test, std::vector<tree> &code)
  {
    tree_code relation = TREE_CODE (test);
    if (relation != LT_EXPR && relation != LE_EXPR && relation != GT_EXPR
        && relation != GE_EXPR && relation != NE_EXPR)
      refuse ();
    int own = !is_counted (TREE_OPERAND (test, 0));
    if ((own && !is_counted (TREE_OPERAND (test, 1)))
        || uses_counter (TREE_OPERAND (test, !own)) || m_inductions[0].advance)
      refuse ();
    relation = own ? swap_tree_comparison (relation) : relation;
    tree step = m_inductions[0].step;
    bool is_fixed = TREE_CODE (step) == INTEGER_CST;
    bool goes_down = relation == NE_EXPR
                         ? is_fixed && tree_int_cst_sgn (step) < 0
                         : relation == GT_EXPR || relation == GE_EXPR;
    if (is_fixed && tree_int_cst_sgn (step) != (goes_down ? -1 : 1))
      throw uncounted{ m_where, "its counter moves away from its bound" };

    tree start = evaluate (TREE_OPERAND (test, own), "start", code);
    tree bound = evaluate (TREE_OPERAND (test, !own), "bound", code);
    tree runs = build2 (relation, boolean_type_node, start, bound);
    bool is_inclusive = relation == LE_EXPR || relation == GE_EXPR;
    tree one = build_one_cst (uint64_type_node);
    tree from = goes_down ? bound : start;
    tree to = goes_down ? start : bound;
    tree distance;
    if (SCALAR_FLOAT_TYPE_P (TREE_TYPE (bound)))
      {
        tree exact = evaluate (build2 (MINUS_EXPR, TREE_TYPE (bound), to, from),
                               "distance", code);
        distance = save_expr (build1 (FIX_TRUNC_EXPR, uint64_type_node, exact));
        if (!is_inclusive)
          distance = build2 (
              PLUS_EXPR, uint64_type_node, distance,
              fold_convert (uint64_type_node,
                            build2 (LT_EXPR, boolean_type_node,
                                    fold_convert (TREE_TYPE (exact), distance),
                                    exact)));
      }
    else
      {
        tree type = POINTER_TYPE_P (TREE_TYPE (bound))
                        ? sizetype
                        : unsigned_type_for (TREE_TYPE (bound));
        distance = fold_convert (
            uint64_type_node, build2 (MINUS_EXPR, type, fold_convert (type, to),
                                      fold_convert (type, from)));
      }
    tree stride
        = goes_down ? fold_build1 (NEGATE_EXPR, signed_type (), step) : step;
    tree count = build2 (
        TRUNC_DIV_EXPR, uint64_type_node,
        is_inclusive ? distance
                     : build2 (MINUS_EXPR, uint64_type_node, distance, one),
        fold_convert (uint64_type_node, stride));
    count = fold_convert (signed_type (),
                          build2 (PLUS_EXPR, uint64_type_node, count, one));
    tree zero = build_zero_cst (signed_type ());
    if (!is_fixed)
      count = build3 (
          COND_EXPR, signed_type (),
          build2 (GT_EXPR, boolean_type_node, stride, zero), count,
          build2 (COMPOUND_EXPR, signed_type (),
                  call_with_site (
                      m_where, RUNTIME_FUNCTION (starpu_gcc_refuse_step), {}),
                  zero));
    return build3 (COND_EXPR, signed_type (), runs, count, zero);
  }

  /* Move the variable of MOVED on by so many ITERATIONS.  */
  tree
  advance (const induction &moved, tree iterations) const
  {
    tree variable = moved.variable;
    tree type = TREE_TYPE (variable);
    tree amount
        = fold_build2 (MULT_EXPR, signed_type (), iterations, moved.step);
    if (moved.advance)
      {
        tree code = cxx::advance_iterator (m_where, variable, amount);
        return code
                   ? code
                   : throw uncounted{
                       m_where, "its iterators have no random access; copy the "
                                "elements, or pointers to them, to a vector"
                     };
      }
    if (POINTER_TYPE_P (type))
      return assign (variable, fold_build_pointer_plus (variable, amount));
    /* A sum that cannot overflow lets GCC see that subscripts go up with
       it.  */
    tree sum_type
        = integer_onep (iterations)
                  && TYPE_PRECISION (type) >= TYPE_PRECISION (integer_type_node)
              ? TYPE_MAIN_VARIANT (type)
              : uint64_type_node;
    if (TREE_CODE (sum_type) != INTEGER_TYPE)
      sum_type = uint64_type_node;
    return assign (variable, build2 (PLUS_EXPR, sum_type,
                                     fold_convert (sum_type, variable),
                                     fold_convert (sum_type, amount)));
  }

  tree
  advance_all (tree iterations) const
  {
    std::vector<tree> code (m_inductions.size ());
    std::transform (
        m_inductions.begin (), m_inductions.end (), code.begin (),
        [&] (const induction &each) { return advance (each, iterations); });
    return in_sequence (code);
  }

  tree m_loop;
  tree m_function;
  location_t m_where;
  /* The loop's induction variables.  The first is the one in its test.  */
  std::vector<induction> m_inductions;
  tree m_locals = NULL_TREE;
};

}

void
make_counted (tree &loop, tree function)
{
  try
    {
      loop = loop_reader (loop, function).rewrite ();
    }
  catch (const uncounted &found)
    {
      tree places = build_tree_list (
          build_empty_stmt (EXPR_LOCATION (loop)),
          build_empty_stmt (found.where ? found.where : EXPR_LOCATION (loop)));
      tree &list = kept_tree ("uncounted loops");
      list = chainon (list,
                      build_tree_list (places, get_identifier (found.problem)));
    }
}

bool
is_region (tree t)
{
  return marker_of (t, region_marker) != NULL_TREE;
}

counted_loop
read_region (tree *place)
{
  tree named = marker_of (*place, region_marker);
  auto variable = [=] (int index) {
    tree address = tree_strip_nop_conversions (CALL_EXPR_ARG (named, index));
    return TREE_CODE (address) == ADDR_EXPR ? TREE_OPERAND (address, 0)
                                            : address;
  };
  counted_loop loop{
    place,        nullptr, EXPR_LOCATION (named),   variable (1), variable (2),
    variable (3), {},      TREE_OPERAND (*place, 1)
  };
  for (int i = 4; i < call_expr_nargs (named); i++)
    loop.counters.push_back (variable (i));
  walk (TREE_OPERAND (*place, 0), [&] (tree &t) {
    if (!loop.iteration && marker_of (t, iteration_marker))
      loop.iteration = &t;
    return !loop.iteration;
  });

  std::vector<tree> rest;
  for (tree_stmt_iterator i = tsi_start (loop.advance); !tsi_end_p (i);
       tsi_next (&i))
    if (tsi_stmt (i) != named)
      rest.push_back (tsi_stmt (i));
  loop.advance = in_sequence (rest);
  return loop;
}

void
report_uncounted_loops (const std::set<location_t> &excused)
{
  /* A template's instances have the same loops.  */
  std::set<location_t> done = excused;
  for (tree each = kept_tree ("uncounted loops"); each;
       each = TREE_CHAIN (each))
    if (tree places = TREE_PURPOSE (each);
        done.insert (EXPR_LOCATION (TREE_PURPOSE (places))).second)
      error_at (EXPR_LOCATION (TREE_VALUE (places)),
                "this loop cannot be as %<#pragma starpu parallel%> says: %s",
                IDENTIFIER_POINTER (TREE_VALUE (each)));
}

}

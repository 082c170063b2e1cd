/* Tracing expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END

#include "paths/tracer.h"

#include "frontend/cxx.h"

namespace starpu_gcc::paths
{

namespace
{

/* This keeps the compiler's own stack small.  */
constexpr int deepest_expression = 400;

formula
constant_value (tree t)
{
  return TYPE_PRECISION (TREE_TYPE (t)) <= 64 && !TYPE_UNSIGNED (TREE_TYPE (t))
             ? wi::to_wide (t).to_shwi ()
             : static_cast<int64_t> (wi::to_widest (t).to_shwi ());
}

}

/* The value of T; for a structure or an array, its address.  */
formula
tracer::evaluate (tree t)
{
  if (!t)
    return 0;
  if (TREE_CODE (t) == INTEGER_CST)
    return constant_value (t);
  if (m_depth > deepest_expression)
    {
      lose_track ();
      return symbols.anything (NULL_TREE);
    }
  spend (1);
  m_depth++;
  activation &current = calls.back ();
  location_t outer = current.location;
  if (EXPR_P (t) && EXPR_HAS_LOCATION (t))
    current.location = EXPR_LOCATION (t);
  std::optional<formula> value = run_statement (t);
  if (!value)
    value = evaluate_node (t);
  current.location = outer;
  m_depth--;
  return *value;
}

formula
tracer::evaluate_node (tree t)
{
  tree type = object_type (t);
  tree_code code = TREE_CODE (t);
  tree first
      = EXPR_P (t) && TREE_OPERAND_LENGTH (t) ? TREE_OPERAND (t, 0) : NULL_TREE;
  switch (code)
    {
    case CONST_DECL:
      return evaluate (DECL_INITIAL (t));
    case SIZEOF_EXPR:
      return evaluate (fold_sizeof_expr (t));
    case FUNCTION_DECL:
    case STRING_CST:
    case TARGET_EXPR:
    case COMPOUND_LITERAL_EXPR:
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
    case INDIRECT_REF:
    case MEM_REF:
    case ARRAY_REF:
    case COMPONENT_REF:
      if (VAR_P (t) && TREE_READONLY (t) && DECL_INITIAL (t)
          && TREE_CODE (DECL_INITIAL (t)) == INTEGER_CST
          && !TREE_THIS_VOLATILE (t))
        return evaluate (DECL_INITIAL (t));
      return is_scalar (type) ? read (address (t), type) : address (t);
    case ADDR_EXPR:
      return address (first);
    case EMPTY_CLASS_EXPR:
    case CONSTRUCTOR:
    case VEC_INIT_EXPR:
      {
        formula object = make_object (NULL_TREE, type);
        construct (object, type, t);
        return is_scalar (type) ? symbols.anything (type) : object;
      }

    case MODIFY_EXPR:
    case INIT_EXPR:
      {
        formula target = assign (t);
        if (!is_scalar (type))
          return target;
        return symbols.is_watched (target)
                   ? watched_element (target, type)
                   : m_memory.load (here.values, target, type);
      }
    case PREINCREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTDECREMENT_EXPR:
      return increment (t);
    case CALL_EXPR:
    case AGGR_INIT_EXPR:
      return call (t, {});

    case COMPOUND_EXPR:
      evaluate (first);
      return evaluate (TREE_OPERAND (t, 1));
    case COND_EXPR:
      return choose (first, TREE_OPERAND (t, 1), TREE_OPERAND (t, 2), type,
                     &tracer::evaluate);
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
    case TRUTH_AND_EXPR:
    case TRUTH_OR_EXPR:
      return logical (t);
    case TRUTH_NOT_EXPR:
      return negation (condition (first));

    case SAVE_EXPR:
      for (const auto *kept :
           { &calls.back ().array_sizes, &calls.back ().saved })
        if (auto found = kept->find (t); found != kept->end ())
          return found->second;
      {
        formula value = evaluate (first);
        return calls.back ().saved[t] = value;
      }
    case C_MAYBE_CONST_EXPR:
      evaluate (first);
      return evaluate (C_MAYBE_CONST_EXPR_EXPR (t));
    case EXPR_STMT:
    case CLEANUP_POINT_EXPR:
    case NON_LVALUE_EXPR:
    case PAREN_EXPR:
    case ANNOTATE_EXPR:
    case EXCESS_PRECISION_EXPR:
      return evaluate (first);
    case NOP_EXPR:
    case CONVERT_EXPR:
    case VIEW_CONVERT_EXPR:
      /* `(void) *p' is not taken for a read.  */
      if (VOID_TYPE_P (type) && !TREE_SIDE_EFFECTS (first))
        return 0;
      return converted (evaluate (first), TREE_TYPE (first), type);
    case REALPART_EXPR:
    case IMAGPART_EXPR:
      return compute (code, type, evaluate (first), 0);
    default:
      break;
    }

  if (CONSTANT_CLASS_P (t))
    return symbols.result (symbol_kind::number, code,
                           { code == REAL_CST
                                 ? formula (real_hash (TREE_REAL_CST_PTR (t)))
                                 : symbols.fresh ({}) },
                           type);
  if (!UNARY_CLASS_P (t) && !BINARY_CLASS_P (t) && !COMPARISON_CLASS_P (t)
      && code != TRUTH_XOR_EXPR)
    {
      lose_track (is_unrelated (t));
      return symbols.anything (type);
    }
  formula a = evaluate (first);
  formula b = UNARY_CLASS_P (t) ? 0 : evaluate (TREE_OPERAND (t, 1));
  return COMPARISON_CLASS_P (t) ? compare (code, TREE_TYPE (first), a, b)
                                : compute (code, type, a, b);
}

/* The truth value of T, on which the path depends.  */
formula
tracer::condition (tree t)
{
  formula value = evaluate (t);
  activation &current = calls.back ();
  location_t outer
      = std::exchange (current.location, EXPR_LOC_OR_LOC (t, current.location));
  if (here.reached)
    on_branch (value);
  current.location = outer;
  return negation (symbols.is_zero (value));
}

/* What ARM makes of IF_TRUE or of IF_FALSE, as TEST says.  */
formula
tracer::choose (tree test, tree if_true, tree if_false, tree type,
                formula (tracer::*arm) (tree))
{
  /* The library checks subscripts under some options only.  */
  if (tree last = last_statement (if_true);
      last
      && (is_call_of (last, "__glibcxx_assert_fail")
          || is_call_of (last, "__replacement_assert")))
    return 0;

  std::vector<formula> results;
  auto run_arm = [&] (tree chosen) {
    return [&, chosen] {
      formula result = chosen ? (this->*arm) (chosen) : 0;
      if (here.reached)
        results.push_back (result);
    };
  };
  formula truth = condition (test);
  branch (truth, run_arm (if_true), run_arm (if_false));
  if (results.empty () || !type || VOID_TYPE_P (type))
    return 0;
  if (results.front () == results.back ())
    return results.front ();

  symbol base = symbols.base (results[0]);
  bool shared = base && base == symbols.base (results[1]);
  if (symbols.is_derived (truth) || symbols.is_derived (results[0])
      || symbols.is_derived (results[1])
      || (!shared
          && (symbols.is_watched (results[0])
              || symbols.is_watched (results[1]))))
    return symbols.choice (truth, results[0], results[1]);
  if (!shared)
    for (const formula &each : results)
      symbols.watched.adrift.insert (symbols.base (each));
  bool is_number = is_scalar (type) && !POINTER_TYPE_P (type);
  formula either = symbols.result (
      is_number || shared ? symbol_kind::number : symbol_kind::pointer,
      COND_EXPR, { truth, results[0], results[1] }, type);
  return shared ? formula::of (base) + either : either;
}

formula
tracer::logical (tree t)
{
  /* `a || b' is `!(!a && !b)'.  */
  bool is_and
      = TREE_CODE (t) == TRUTH_ANDIF_EXPR || TREE_CODE (t) == TRUTH_AND_EXPR;
  auto as_factor = [&] (const formula &truth) {
    return is_and ? truth : negation (truth);
  };
  formula left = as_factor (condition (TREE_OPERAND (t, 0)));
  formula right = 0;
  auto evaluate_right = [&] {
    right = as_factor (condition (TREE_OPERAND (t, 1)));
    if (std::optional<bool> decided = decide (right))
      right = *decided;
  };
  bool left_holds = decide (left) == true;
  if (TREE_CODE (t) == TRUTH_AND_EXPR || TREE_CODE (t) == TRUTH_OR_EXPR)
    evaluate_right ();
  else
    branch (left, evaluate_right, [] {});

  if (right == 0 || left == 0 || left_holds)
    return as_factor (left == 0 ? left : right);
  return as_factor (right == 1
                        ? left
                        : symbols.result (symbol_kind::truth, TRUTH_ANDIF_EXPR,
                                          { left, right }));
}

formula
tracer::increment (tree t)
{
  tree_code code = TREE_CODE (t);
  tree type = TREE_TYPE (TREE_OPERAND (t, 0));
  formula target = address (TREE_OPERAND (t, 0));
  formula before = read (target, type);
  formula after = compute (
      code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR ? PLUS_EXPR
                                                              : MINUS_EXPR,
      type, before, evaluate (TREE_OPERAND (t, 1)));
  write (target, type, after);
  return code == PREINCREMENT_EXPR || code == PREDECREMENT_EXPR ? after
                                                                : before;
}

}

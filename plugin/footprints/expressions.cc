/* Interpreting expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/interpreter.h"

#include "generic/written.h"

namespace starpu_gcc::footprints
{

bool
is_followed (tree type)
{
  return type
         && (POINTER_TYPE_P (type)
             || (INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64));
}

bool
wraps (tree type)
{
  return INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) < 64
         && (TYPE_PRECISION (type) < 32 || !TYPE_OVERFLOW_UNDEFINED (type));
}

int
bits_of (tree type)
{
  return TREE_CODE (type) == ENUMERAL_TYPE && COMPLETE_TYPE_P (type)
             ? 8 * static_cast<int> (int_size_in_bytes (type))
             : TYPE_PRECISION (type);
}

formula
interpreter::any_value (tree type)
{
  if (type && POINTER_TYPE_P (type))
    return m_atoms.wild_pointer ();
  if (is_followed (type))
    return m_atoms.unknown (range_of (bits_of (type), TYPE_UNSIGNED (type)));
  if (is_held (type))
    return exact (ERROR_MARK, type, { m_atoms.unknown () });
  if (!type || !AGGREGATE_TYPE_P (type))
    return 0;
  formula object = make_object (type);
  add_contents (object, m_atoms.wild_pointer ());
  return object;
}

/* VALUE as the integer TYPE holds it.  */
formula
interpreter::fit (const formula &value, tree type)
{
  return INTEGRAL_TYPE_P (type)
             ? m_atoms.wrap (value, bits_of (type), TYPE_UNSIGNED (type))
             : value;
}

formula
interpreter::convert (const formula &value, tree from, tree to)
{
  if (is_scalar (from) && !POINTER_TYPE_P (from)
      && needs_exactness (to, value, 0))
    return convert_exactly (value, from, to);
  if (!is_followed (to))
    return AGGREGATE_TYPE_P (to) ? value : 0;
  if (TREE_CODE (from) == NULLPTR_TYPE || AGGREGATE_TYPE_P (from)
      || FUNC_OR_METHOD_TYPE_P (from))
    return value;
  if (!is_followed (from))
    return any_value (to);
  if (TREE_CODE (to) == BOOLEAN_TYPE)
    return m_atoms.negation (m_atoms.make (op::is_zero, { value }));
  if (POINTER_TYPE_P (to))
    return value;
  if (POINTER_TYPE_P (from) && !is_from_library (m_calls.back ().function))
    escape (value);
  /* Signed arithmetic is taken not to overflow, so its results fit their
     type.  */
  bool is_wider
      = !POINTER_TYPE_P (from)
        && (TYPE_UNSIGNED (from) == TYPE_UNSIGNED (to)
                ? bits_of (to) >= bits_of (from)
                : TYPE_UNSIGNED (from) && bits_of (to) > bits_of (from));
  return is_wider ? value : fit (value, to);
}

formula
interpreter::compare (tree_code code, tree type, const formula &a,
                      const formula &b)
{
  if (needs_exactness (type, a, b))
    return compare_exactly (code, type, a, b);
  if (!is_followed (type))
    return TREE_CODE (type) == NULLPTR_TYPE ? code == EQ_EXPR
                                            : m_atoms.unknown_truth ();
  auto is_less = [&] (const formula &x, const formula &y) {
    return INTEGRAL_TYPE_P (type) && TYPE_UNSIGNED (type)
                   && TYPE_PRECISION (type) == 64
               ? m_atoms.make (op::is_below, { x, y })
               : m_atoms.at_least (y, x + 1);
  };
  switch (code)
    {
    case LT_EXPR:
      return is_less (a, b);
    case GT_EXPR:
      return is_less (b, a);
    case LE_EXPR:
      return m_atoms.negation (is_less (b, a));
    case GE_EXPR:
      return m_atoms.negation (is_less (a, b));
    case EQ_EXPR:
      return m_atoms.make (op::is_zero, { a - b });
    case NE_EXPR:
      return m_atoms.negation (m_atoms.make (op::is_zero, { a - b }));
    default:
      return m_atoms.unknown_truth ();
    }
}

formula
interpreter::compute (tree_code code, tree type, const formula &a,
                      const formula &b)
{
  if (needs_exactness (type, a, b) || (m_watched && code == FIX_TRUNC_EXPR))
    return compute_exactly (code, type, a, b);
  if (!is_followed (type))
    return 0;
  auto result = [&] (const formula &value) {
    return wraps (type) ? fit (value, type) : value;
  };
  /* The atoms' operations treat a 64-bit number as signed, so they are right
     for an unsigned one only if its top bit is clear.  */
  bool is_wide_unsigned = TYPE_UNSIGNED (type) && TYPE_PRECISION (type) == 64;
  auto natural = [&] (const formula &value) {
    return is_wide_unsigned ? m_atoms.make (op::provided, { value, value })
                            : value;
  };
  switch (code)
    {
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
      return result (a + b);
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
      return result (a - b);
    case MULT_EXPR:
      return result (m_atoms.times (a, b));
    case NEGATE_EXPR:
      return result (a.scaled (-1));
    case BIT_NOT_EXPR:
      return result (formula (-1) - a);
    case ABS_EXPR:
    case ABSU_EXPR:
      return result (m_atoms.make (op::maximum, { a, a.scaled (-1) }));
    case MIN_EXPR:
      return m_atoms.make (op::select, { compare (LT_EXPR, type, a, b), a, b });
    case MAX_EXPR:
      return m_atoms.make (op::select, { compare (LT_EXPR, type, a, b), b, a });
    case EXACT_DIV_EXPR:
      return m_atoms.make (op::floor_quotient, { a, b });
    case TRUNC_DIV_EXPR:
      if (int64_t divisor = b.as_constant ().value_or (0);
          is_wide_unsigned && a.as_constant () && divisor != 0)
        return static_cast<int64_t> (static_cast<uint64_t> (*a.as_constant ())
                                     / static_cast<uint64_t> (divisor));
      /* GCC writes `n - n / 2' as `n + n / -2'.  */
      else if (!is_wide_unsigned && divisor < 0 && divisor != INT64_MIN)
        return m_atoms.make (op::quotient, { a, -divisor }).scaled (-1);
      return m_atoms.make (op::quotient, { natural (a), natural (b) });
    case TRUNC_MOD_EXPR:
      /* A hash may have any 64 bits, and its remainder is still small.  */
      if (is_wide_unsigned && m_atoms.range (a).least < 0)
        return m_atoms.make (
            op::remainder, { m_atoms.make (op::natural, { a }), natural (b) });
      return m_atoms.make (op::remainder, { a, natural (b) });
    case BIT_AND_EXPR:
      return m_atoms.make (op::bit_and, { a, b });
    case BIT_IOR_EXPR:
      return m_atoms.make (op::bit_or, { a, b });
    case BIT_XOR_EXPR:
    case TRUTH_XOR_EXPR:
      return m_atoms.make (op::bit_xor, { a, b });
    case LSHIFT_EXPR:
      return fit (m_atoms.make (op::shift_left, { a, b }), type);
    case RSHIFT_EXPR:
      if (int64_t count = b.as_constant ().value_or (0);
          is_wide_unsigned && count >= 32 && count < 64)
        return m_atoms.make (op::bit_and,
                             { m_atoms.make (op::shift_right, { a, b }),
                               (int64_t{ 1 } << (64 - count)) - 1 });
      return m_atoms.make (op::shift_right, { natural (a), b });
    default:
      return any_value (type);
    }
}

formula
interpreter::condition (tree t)
{
  return convert (evaluate (t), TREE_TYPE (t), boolean_type_node);
}

/* What ARM makes of the operand that the conditional T chooses.  */
formula
interpreter::choose (tree t, formula (interpreter::*arm) (tree))
{
  formula truth = condition (TREE_OPERAND (t, 0));
  std::vector<formula> results;
  auto run_arm = [&] (tree chosen) {
    return [&, chosen] {
      formula result = !chosen ? 0
                       : VOID_TYPE_P (TREE_TYPE (t)) || !TREE_TYPE (chosen)
                               || VOID_TYPE_P (TREE_TYPE (chosen))
                           ? evaluate (chosen)
                           : (this->*arm) (chosen);
      if (m_here.is_reached)
        results.push_back (result);
    };
  };
  branch (truth, run_arm (TREE_OPERAND (t, 1)), run_arm (TREE_OPERAND (t, 2)));
  if (results.empty () || VOID_TYPE_P (TREE_TYPE (t)))
    return 0;
  return m_atoms.make (op::select,
                       { truth, results.front (), results.back () });
}

formula
interpreter::logical (tree t)
{
  /* `a || b' is `!(!a && !b)'.  */
  bool is_and
      = TREE_CODE (t) == TRUTH_ANDIF_EXPR || TREE_CODE (t) == TRUTH_AND_EXPR;
  auto as_factor = [&] (const formula &truth) {
    return is_and ? truth : m_atoms.negation (truth);
  };
  formula left = as_factor (condition (TREE_OPERAND (t, 0)));
  formula right = 0;
  auto evaluate_right = [&] {
    if (m_here.is_reached)
      right = as_factor (condition (TREE_OPERAND (t, 1)));
  };
  if (TREE_CODE (t) == TRUTH_AND_EXPR || TREE_CODE (t) == TRUTH_OR_EXPR)
    evaluate_right ();
  else
    branch (left, evaluate_right, [] {});
  return as_factor (m_atoms.make (op::both, { left, right }));
}

formula
interpreter::increment (tree t)
{
  tree_code code = TREE_CODE (t);
  tree type = TREE_TYPE (TREE_OPERAND (t, 0));
  formula target = address (TREE_OPERAND (t, 0));
  bool is_bit_field
      = TREE_CODE (TREE_OPERAND (t, 0)) == COMPONENT_REF
        && DECL_BIT_FIELD_TYPE (TREE_OPERAND (TREE_OPERAND (t, 0), 1));
  if (is_bit_field)
    {
      if (m_watched)
        touch (target, size_of_bit_field (TREE_OPERAND (t, 0)), false);
      touch (target, size_of_bit_field (TREE_OPERAND (t, 0)), true);
      return any_value (type);
    }
  formula before = read (target, type);
  formula after = compute (
      code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR ? PLUS_EXPR
                                                              : MINUS_EXPR,
      type, before, evaluate (TREE_OPERAND (t, 1)));
  write (target, type, after);
  return code == PREINCREMENT_EXPR || code == PREDECREMENT_EXPR ? after
                                                                : before;
}

/* The value of T; for a structure or an array, its address.  */
formula
interpreter::evaluate (tree t)
{
  if (!t)
    return 0;
  if (TREE_CODE (t) == INTEGER_CST)
    return is_followed (TREE_TYPE (t)) ? wi::to_widest (t).to_shwi () : 0;
  /* This keeps the compiler's own stack small.  */
  constexpr int deepest = 1000;
  if (++m_depth > deepest)
    throw lost ();
  spend (1);
  activation &current = m_calls.back ();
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
interpreter::evaluate_node (tree t)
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
    case COMPONENT_REF:
    case BIT_FIELD_REF:
      if (code == BIT_FIELD_REF || DECL_BIT_FIELD_TYPE (TREE_OPERAND (t, 1)))
        {
          touch (address (t), size_of_bit_field (t), false);
          return any_value (type);
        }
      [[fallthrough]];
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
    case REALPART_EXPR:
    case IMAGPART_EXPR:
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
        formula object = make_object (t);
        construct (object, type, t);
        return is_scalar (type) ? any_value (type) : object;
      }
    case MODIFY_EXPR:
    case INIT_EXPR:
      {
        formula value;
        assign (t, &value);
        return value;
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
    case C_MAYBE_CONST_EXPR:
      evaluate (first);
      return evaluate (TREE_OPERAND (t, 1));
    case COND_EXPR:
      return choose (t, &interpreter::evaluate);
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
    case TRUTH_AND_EXPR:
    case TRUTH_OR_EXPR:
      return logical (t);
    case TRUTH_NOT_EXPR:
      return m_atoms.negation (condition (first));
    case SAVE_EXPR:
      for (const auto *kept :
           { &m_calls.back ().saved, &m_calls.back ().sizes })
        if (auto found = kept->find (t); found != kept->end ())
          return found->second;
      {
        formula value = evaluate (first);
        return m_calls.back ().saved[t] = value;
      }
    case EXPR_STMT:
    case CLEANUP_POINT_EXPR:
    case NON_LVALUE_EXPR:
    case PAREN_EXPR:
    case ANNOTATE_EXPR:
    case EXCESS_PRECISION_EXPR:
    case OBJ_TYPE_REF:
      return evaluate (first);
    case VIEW_CONVERT_EXPR:
      if (location_wrapper_p (t))
        return evaluate (first);
      if (!is_scalar (type) || !is_scalar (TREE_TYPE (first))
          || (m_watched
              && !(is_followed (type) && is_followed (TREE_TYPE (first)))))
        return is_scalar (type) ? read (address (first), type)
                                : address (first);
      [[fallthrough]];
    case NOP_EXPR:
    case CONVERT_EXPR:
      /* `(void) *p' reads nothing.  */
      if (VOID_TYPE_P (type) && !TREE_SIDE_EFFECTS (first)
          && (REFERENCE_CLASS_P (first) || DECL_P (first)))
        return 0;
      return TREE_TYPE (first)
                 ? convert (evaluate (first), object_type (first), type)
                 : evaluate (first);
    case VEC_COND_EXPR:
    case VEC_PERM_EXPR:
    case BIT_INSERT_EXPR:
      for (int i = 0; i < 3; i++)
        evaluate (TREE_OPERAND (t, i));
      return any_value (type);
    default:
      break;
    }
  if (CONSTANT_CLASS_P (t))
    return is_held (type) && (code == REAL_CST || code == COMPLEX_CST)
               ? exact_constant (t)
               : any_value (type);
  if (!UNARY_CLASS_P (t) && !BINARY_CLASS_P (t) && !COMPARISON_CLASS_P (t)
      && code != TRUTH_XOR_EXPR)
    return m_watched ? skip_watched (t) : throw lost ();
  formula a = evaluate (first);
  formula b = UNARY_CLASS_P (t) ? 0 : evaluate (TREE_OPERAND (t, 1));
  if (COMPARISON_CLASS_P (t))
    return is_followed (type) ? compare (code, TREE_TYPE (first), a, b) : 0;
  return is_held (TREE_TYPE (first)) ? compute (code, type, a, b)
                                     : any_value (type);
}

}

/* C's arithmetic, on formulas.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

namespace starpu_gcc::paths
{

namespace
{

bool
is_counting_type (tree type)
{
  return (INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type))
         && TYPE_PRECISION (type) <= 64;
}

std::optional<formula>
exact_result (tree_code code, const formula &a, const formula &b)
{
  std::optional<int64_t> right = b.as_constant ();
  switch (code)
    {
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
      return a + b;
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
      return a - b;
    case MULT_EXPR:
      return a.times (b);
    case UNARY_PLUS_EXPR:
      return a;
    case NEGATE_EXPR:
      return a.scaled (-1);
    case BIT_NOT_EXPR:
      return formula (-1) - a;
    case LSHIFT_EXPR:
      if (right && *right >= 0 && *right < 62)
        return a.scaled (int64_t{ 1 } << *right);
      return {};
    case EXACT_DIV_EXPR:
    case TRUNC_DIV_EXPR:
      if (a == 0)
        return a;
      return right && !a.as_constant () ? a.exactly_divided (*right)
                                        : std::nullopt;
    default:
      return {};
    }
}

std::optional<formula>
constant_result (tree_code code, tree type, const formula &a, const formula &b)
{
  std::optional<int64_t> left = a.as_constant ();
  std::optional<int64_t> right = b.as_constant ();
  if (!left || !right || TREE_CODE_CLASS (code) != tcc_binary
      || !INTEGRAL_TYPE_P (type))
    return {};
  tree result = int_const_binop (code, build_int_cst (type, *left),
                                 build_int_cst (type, *right));
  if (!result || TREE_CODE (result) != INTEGER_CST)
    return {};
  return static_cast<int64_t> (TREE_INT_CST_LOW (result));
}

}

formula
fitted (const formula &value, tree type)
{
  unsigned bits = TYPE_PRECISION (type);
  formula result = value.wrapped (bits);
  std::optional<int64_t> constant = result.as_constant ();
  if (constant && *constant < 0 && TYPE_UNSIGNED (type) && bits < 64)
    return result + formula (2).scaled (int64_t{ 1 } << (bits - 1));
  return result;
}

formula
tracer::converted (const formula &value, tree from, tree to)
{
  if (!from || !is_scalar (from) || !is_scalar (to))
    return value;
  if (!value.as_constant () || !is_counting_type (to))
    return convert_exactly (value, from, to);
  if (is_counting_type (from))
    return fitted (value, to);
  return TREE_CODE (from) == NULLPTR_TYPE
             ? value
             : symbols.result (symbol_kind::number, CONVERT_EXPR,
                               { value, TYPE_UID (TYPE_MAIN_VARIANT (to)) });
}

/* The truth of A CODE B, which are of TYPE.  */
formula
tracer::compare (tree_code code, tree type, const formula &a, const formula &b)
{
  if (!POINTER_TYPE_P (type)
      && !(is_counting_type (type) && a.as_constant () && b.as_constant ()))
    return compare_exactly (code, type, a, b);
  formula difference = a - b;
  if (TYPE_UNSIGNED (type) && INTEGRAL_TYPE_P (type) && a != b)
    difference = static_cast<uint64_t> (*a.as_constant ())
                         < static_cast<uint64_t> (*b.as_constant ())
                     ? -1
                     : 1;
  auto not_negative
      = [this] (const formula &value) { return symbols.not_negative (value); };
  switch (code)
    {
    case GE_EXPR:
      return not_negative (difference);
    case LT_EXPR:
      return negation (not_negative (difference));
    case GT_EXPR:
      return not_negative (difference - 1);
    case LE_EXPR:
      return negation (not_negative (difference - 1));
    case EQ_EXPR:
      return symbols.is_zero (difference);
    default:
      return negation (symbols.is_zero (difference));
    }
}

/* A CODE B, of TYPE.  B is 0 if CODE has one operand.  */
formula
tracer::compute (tree_code code, tree type, const formula &a, const formula &b)
{
  constexpr size_t most_terms = 12;
  if (!POINTER_TYPE_P (type) && code != POINTER_DIFF_EXPR
      && !(is_counting_type (type) && a.as_constant () && b.as_constant ()))
    return compute_exactly (code, type, a, b);
  if (is_counting_type (type))
    {
      std::optional<formula> result = exact_result (code, a, b);
      if (!result)
        result = constant_result (code, type, a, b);
      if (!result && (code == MIN_EXPR || code == MAX_EXPR))
        if (auto ordered = decide (compare (GE_EXPR, type, a, b)))
          result = *ordered == (code == MAX_EXPR) ? a : b;
      if (result && result->terms ().size () <= most_terms
          && (result->as_constant ()
              || TYPE_PRECISION (type) >= TYPE_PRECISION (integer_type_node)))
        return fitted (*result, type);
    }
  formula unknown = symbols.result (symbol_kind::number, code, { a, b });
  if (symbol base = code == POINTER_PLUS_EXPR ? symbols.base (a) : 0)
    return formula::of (base) + unknown;
  return unknown;
}

}

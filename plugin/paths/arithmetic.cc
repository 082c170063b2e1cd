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

/* Whether VALUE, of the unsigned TYPE, is a negative number that wrapped.  */
bool
has_wrapped (const formula &value, tree type, const facts &known)
{
  return proves (known,
                 formula (-1)
                     - (value.as_constant ()
                                && TYPE_PRECISION (type)
                                       >= TYPE_PRECISION (integer_type_node)
                            ? value.wrapped (TYPE_PRECISION (type))
                            : value));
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
  if (m_is_exact && !(value.as_constant () && is_counting_type (to)))
    return convert_exactly (value, from, to);
  if (!is_counting_type (from) || !is_counting_type (to))
    return TYPE_MAIN_VARIANT (from) == TYPE_MAIN_VARIANT (to)
                   || TREE_CODE (from) == NULLPTR_TYPE
               ? value
               : symbols.result (symbol_kind::number, CONVERT_EXPR,
                                 { value, TYPE_UID (TYPE_MAIN_VARIANT (to)) });
  if (value.as_constant ())
    return fitted (value, to);
  /* An address in an integer can go anywhere unnoticed.  */
  if (POINTER_TYPE_P (from) && TREE_CODE (to) == INTEGER_TYPE)
    escape (value, true);
  if (TYPE_PRECISION (to) < TYPE_PRECISION (from)
      && TYPE_PRECISION (to) < TYPE_PRECISION (integer_type_node)
      && !symbols.is_truth (value))
    return symbols.result (symbol_kind::number, CONVERT_EXPR,
                           { value, TYPE_UID (TYPE_MAIN_VARIANT (to)) });
  return TYPE_PRECISION (to) < TYPE_PRECISION (from)
                 && !symbols.is_truth (value)
             ? fitted (value, to)
             : value;
}

/* The truth of A CODE B, which are of the unsigned TYPE, if wrapping around may
   make it other than their difference says.  */
std::optional<formula>
tracer::compare_unsigned (tree_code code, tree type, const formula &a,
                          const formula &b)
{
  auto unknown = [&] {
    return symbols.result (symbol_kind::truth, code, { a, b });
  };
  bool is_equality = code == EQ_EXPR || code == NE_EXPR;
  facts known = known_facts ();
  bool left_wraps = has_wrapped (a, type, known);
  if (left_wraps != has_wrapped (b, type, known))
    {
      /* What has wrapped is greater than any size.  But a large constant may be
         a limit, or the top bit, that the other number does reach.  */
      const formula &wrapped = left_wraps ? a : b;
      const formula &other = left_wraps ? b : a;
      if (is_equality || (wrapped.as_constant () && !other.as_constant ()))
        return unknown ();
      return left_wraps == (code == GT_EXPR || code == GE_EXPR);
    }

  /* Tests such as `i + 1 < i' and `i + 1 == 0' are there to notice a wrap.  A
     loop's samples pass such a test, and its summary finds the way out.  */
  auto may_have_wrapped = [&] (const formula &side) {
    return !side.as_constant ()
           && (side.constant_term () > 0 || !symbols.is_in_range (side, known));
  };
  if (m_in_loop_test)
    return {};
  if (is_equality
          ? (a == 0 && b.constant_term () > 0 && !b.as_constant ())
                || (b == 0 && a.constant_term () > 0 && !a.as_constant ())
          : a != b && (a - b).as_constant ()
                && (may_have_wrapped (a) || may_have_wrapped (b)))
    return unknown ();
  return {};
}

/* The truth of A CODE B, which are of TYPE.  */
formula
tracer::compare (tree_code code, tree type, const formula &a, const formula &b)
{
  if (m_is_exact && !POINTER_TYPE_P (type)
      && !(is_counting_type (type) && a.as_constant () && b.as_constant ()))
    return compare_exactly (code, type, a, b);
  if (!is_counting_type (type))
    return symbols.result (symbol_kind::truth, code, { a, b });

  formula difference = a - b;
  bool is_unsigned = TYPE_UNSIGNED (type) && INTEGRAL_TYPE_P (type);
  if (is_unsigned)
    if (std::optional<formula> truth = compare_unsigned (code, type, a, b))
      return *truth;
  auto not_negative = [&] (const formula &value) {
    formula truth = symbols.not_negative (value);
    if (is_unsigned && !truth.as_constant ())
      symbols[truth.newest_symbol ()].unsigned_sides = { a, b };
    return truth;
  };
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
  if (m_is_exact && !POINTER_TYPE_P (type) && code != POINTER_DIFF_EXPR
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

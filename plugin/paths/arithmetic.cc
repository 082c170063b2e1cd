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

/* VALUE as the integer TYPE holds it.  What is not constant is taken to fit. */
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

/* The result of CODE, if A or B is derived from a watched buffer.  */
std::optional<formula>
tracer::derive (tree_code code, const formula &a, const formula &b)
{
  const derivation *left = symbols.derivation_of (a);
  const derivation *right = symbols.derivation_of (b);
  if (!left && !right)
    return {};
  symbol_facts result;
  /* The old value cancels out, as in compensated sums.  */
  if (left && right && code == MINUS_EXPR)
    return symbols.fresh (result);
  result.derived = left ? *left : *right;
  result.derived->operations.insert (code);
  if (right)
    result.derived->operations.insert (right->operations.begin (),
                                       right->operations.end ());
  result.derived->compared.reset ();
  if (right && (code == MINUS_EXPR || code == RDIV_EXPR))
    result.derived->operations.insert (NEGATE_EXPR);
  return symbols.fresh (result);
}

formula
tracer::converted (const formula &value, tree from, tree to)
{
  if (!from || !is_scalar (from) || !is_scalar (to)
      || symbols.derivation_of (value))
    return value;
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
  return value;
}

/* The result of A CODE B, one of which is derived from a watched buffer.  */
formula
tracer::compare_watched (tree_code code, const formula &a, const formula &b)
{
  const derivation *left = symbols.derivation_of (a);
  const derivation *right = symbols.derivation_of (b);
  formula result = derive (code, a, b).value_or (0);
  bool less = code == LT_EXPR || code == LE_EXPR;
  if ((less || code == GT_EXPR || code == GE_EXPR) && !(left && right)
      && (left ? left : right)->operations.empty ())
    symbols[result.as_symbol ()].derived->compared
        = left ? ordering{ b, less } : ordering{ a, !less };
  return result;
}

/* The truth of A CODE B, which are of TYPE.  */
formula
tracer::compare (tree_code code, tree type, const formula &a, const formula &b)
{
  if (symbols.derivation_of (a) || symbols.derivation_of (b))
    return compare_watched (code, a, b);
  if (!is_counting_type (type))
    return symbols.result (symbol_kind::truth, code, { a, b });

  formula difference = a - b;
  /* What seems negative is then greater than any size.  */
  bool is_unsigned = TYPE_UNSIGNED (type) && INTEGRAL_TYPE_P (type);
  if (is_unsigned)
    {
      facts known = known_facts ();
      bool left_wraps = has_wrapped (a, type, known);
      if (left_wraps != has_wrapped (b, type, known))
        {
          if (code == EQ_EXPR || code == NE_EXPR)
            return symbols.result (symbol_kind::truth, code, { a, b });
          difference = left_wraps ? 1 : -1;
        }
    }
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
  if (!POINTER_TYPE_P (type))
    if (std::optional<formula> derived = derive (code, a, b))
      return *derived;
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

/* Restating an extent's arithmetic in 64 signed bits.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/widening.h"

/* GCC has already folded the extent, using the wrap-around of unsigned types:
   `2 * n - 2' arrives as `(n + 2147483647) * 2'.  Multiplying that out with the
   same wrap-around gives back the coefficients that were written.  */

namespace starpu_gcc
{

namespace
{

/* Multiplying out could otherwise take exponential time.  */
constexpr size_t most_terms = 256;

struct term
{
  widest_int coefficient;
  /* Widened, and sorted by their hashes.  */
  std::vector<tree> factors;
};

using polynomial = std::vector<term>;

polynomial expand (tree t);

tree
wide (tree_code code, tree a, tree b)
{
  return build2 (code, long_long_integer_type_node, a, b);
}

bool
hashes_lower (tree a, tree b)
{
  return iterative_hash_expr (a, 0) < iterative_hash_expr (b, 0);
}

polynomial
constant (const widest_int &value)
{
  return { { value, {} } };
}

polynomial
unknown (tree value)
{
  return { { 1, { value } } };
}

void
add_term (polynomial &sum, const term &added)
{
  auto equal
      = [] (tree a, tree b) { return operand_equal_p (a, b, OEP_PURE_SAME); };
  for (term &each : sum)
    if (std::equal (each.factors.begin (), each.factors.end (),
                    added.factors.begin (), added.factors.end (), equal))
      {
        each.coefficient += added.coefficient;
        return;
      }
  sum.push_back (added);
}

polynomial
add (polynomial a, const polynomial &b)
{
  for (const term &each : b)
    add_term (a, each);
  return a;
}

polynomial
multiply (const polynomial &a, const polynomial &b)
{
  polynomial product;
  for (const term &left : a)
    for (const term &right : b)
      {
        term both{ left.coefficient * right.coefficient, {} };
        std::merge (left.factors.begin (), left.factors.end (),
                    right.factors.begin (), right.factors.end (),
                    std::back_inserter (both.factors), hashes_lower);
        add_term (product, both);
      }
  return product;
}

polynomial
negate (const polynomial &value)
{
  return multiply (value, constant (-1));
}

tree
build_term (const term &built)
{
  tree result
      = wide_int_to_tree (long_long_integer_type_node, built.coefficient);
  for (tree factor : built.factors)
    result = integer_onep (result) ? factor : wide (MULT_EXPR, result, factor);
  return result;
}

tree
build_sum (const polynomial &sum)
{
  std::vector<tree> terms;
  for (const term &each : sum)
    if (each.coefficient != 0)
      terms.push_back (build_term (each));
  if (terms.empty ())
    return build_zero_cst (long_long_integer_type_node);
  std::stable_sort (terms.begin (), terms.end (), hashes_lower);
  tree result = terms[0];
  for (size_t i = 1; i < terms.size (); i++)
    result = wide (PLUS_EXPR, result, terms[i]);
  return result;
}

bool
fits (const polynomial &sum, unsigned bits)
{
  return std::all_of (sum.begin (), sum.end (), [=] (const term &each) {
    return wi::min_precision (each.coefficient, SIGNED) <= bits;
  });
}

bool
is_constant (const polynomial &sum)
{
  return sum.size () == 1 && sum[0].factors.empty ();
}

/* The product of A and B in TYPE.  A sum is multiplied out only by a constant,
   or if it may have wrapped around.  The products of its terms may overflow
   where the product of the whole sums does not.  */
polynomial
expand_product (tree type, polynomial a, polynomial b)
{
  bool may_wrap
      = TYPE_UNSIGNED (type)
        && (TYPE_PRECISION (type) <= 32 || !fits (a, 32) || !fits (b, 32));
  if (!is_constant (a) && !is_constant (b)
      && (!may_wrap || a.size () * b.size () > most_terms))
    for (polynomial *side : { &a, &b })
      if (side->size () > 1)
        *side = unknown (build_sum (*side));
  return multiply (a, b);
}

/* VALUE, a result of type TYPE, with its huge coefficients made negative.  */
polynomial
unwrap (tree type, polynomial value)
{
  if (TYPE_UNSIGNED (type))
    for (term &each : value)
      each.coefficient = wi::sext (each.coefficient, TYPE_PRECISION (type));
  return value;
}

/* The sum or product T; or nothing, if it is something else.  */
std::optional<polynomial>
expand_arithmetic (tree t)
{
  auto operand = [=] (int index) { return expand (TREE_OPERAND (t, index)); };
  switch (TREE_CODE (t))
    {
    case PLUS_EXPR:
      return add (operand (0), operand (1));
    case MINUS_EXPR:
      return add (operand (0), negate (operand (1)));
    case NEGATE_EXPR:
      return negate (operand (0));
    case BIT_NOT_EXPR:
      return add (negate (operand (0)), constant (-1));
    case MULT_EXPR:
      return expand_product (TREE_TYPE (t), operand (0), operand (1));
    default:
      return {};
    }
}

/* T, which is widened only through its operands.  */
tree
widen_operation (tree t)
{
  tree type = long_long_integer_type_node;
  auto operand = [=] (int index) { return widen (TREE_OPERAND (t, index)); };
  switch (tree_code code = TREE_CODE (t))
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
      return wide (code, operand (0), operand (1));
    case BIT_AND_EXPR:
      /* A mask that rounds down has to keep the upper bits too.  */
      return wide (
          code, operand (0),
          build_sum (unwrap (TREE_TYPE (t), expand (TREE_OPERAND (t, 1)))));
    case COND_EXPR:
      return build3 (code, type, TREE_OPERAND (t, 0), operand (1), operand (2));
    default:
      return build1 (NOP_EXPR, type, t);
    }
}

bool
is_wide_conversion (tree t)
{
  return CONVERT_EXPR_P (t) && INTEGRAL_TYPE_P (TREE_TYPE (t))
         && TYPE_PRECISION (TREE_TYPE (t)) >= 32
         && INTEGRAL_TYPE_P (TREE_TYPE (TREE_OPERAND (t, 0)));
}

polynomial
expand (tree t)
{
  if (is_wide_conversion (t))
    return expand (TREE_OPERAND (t, 0));
  if (TREE_CODE (t) == INTEGER_CST)
    return constant (wi::to_widest (t).to_shwi ());
  /* Only a cast leaves arithmetic narrower than `int', and it means to wrap. */
  if (TYPE_PRECISION (TREE_TYPE (t)) < 32)
    return unknown (build1 (NOP_EXPR, long_long_integer_type_node, t));
  if (std::optional<polynomial> sum = expand_arithmetic (t))
    if (polynomial result = unwrap (TREE_TYPE (t), *sum); fits (result, 64))
      return result;
  return unknown (widen_operation (t));
}

}

tree
widen (tree t)
{
  return build_sum (expand (t));
}

}

/* Computing a buffer's size in bytes, with overflow checked.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/sizes.h"

// clang-format off
#include "function.h"
#include "basic-block.h"
#include "internal-fn.h"
#include "gimple-expr.h"
#include "gimplify.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

tree
compare (tree_code code, tree value, HOST_WIDE_INT limit)
{
  return fold_build2 (code, boolean_type_node, value,
                      build_int_cst (TREE_TYPE (value), limit));
}

tree
either (tree a, tree b)
{
  return fold_build2 (TRUTH_OR_EXPR, boolean_type_node, a, b);
}

tree
choose (tree condition, tree if_true, tree if_false)
{
  return fold_build3 (COND_EXPR, TREE_TYPE (if_true), condition, if_true,
                      if_false);
}

/* Rewrites widened arithmetic so that it sets a flag instead of going wrong. */
class checked_arithmetic
{
public:
  explicit checked_arithmetic (function_builder &wrapper)
      : m_wrapper (wrapper),
        m_overflowed (wrapper.evaluate (boolean_false_node, "overflowed"))
  {
  }

  tree
  overflowed () const
  {
    return m_overflowed;
  }

  tree
  rewrite (tree t)
  {
    tree_code code = TREE_CODE (t);
    if (code == INTEGER_CST)
      return t;
    if (code == NOP_EXPR)
      return leaf (unshare_expr (TREE_OPERAND (t, 0)));
    if (code == COND_EXPR)
      return build3 (
          COND_EXPR, TREE_TYPE (t), unshare_expr (TREE_OPERAND (t, 0)),
          rewrite (TREE_OPERAND (t, 1)), rewrite (TREE_OPERAND (t, 2)));
    return binary (code, rewrite (TREE_OPERAND (t, 0)),
                   rewrite (TREE_OPERAND (t, 1)));
  }

  tree
  binary (tree_code code, tree a, tree b)
  {
    tree type = long_long_integer_type_node;
    switch (code)
      {
      case PLUS_EXPR:
        return with_overflow (IFN_ADD_OVERFLOW, a, b);
      case MINUS_EXPR:
        return with_overflow (IFN_SUB_OVERFLOW, a, b);
      case MULT_EXPR:
        return with_overflow (IFN_MUL_OVERFLOW, a, b);
      case LSHIFT_EXPR:
        return with_overflow (
            IFN_MUL_OVERFLOW, a,
            build2 (LSHIFT_EXPR, type, int_constant (1), shift_count (b)));
      case RSHIFT_EXPR:
        return build2 (code, type, a, shift_count (b));
      case TRUNC_DIV_EXPR:
      case TRUNC_MOD_EXPR:
        b = save_expr (b);
        return build2 (code, type, a,
                       unless (compare (EQ_EXPR, b, 0), b, int_constant (1)));
      default:
        return build2 (code, type, a, b);
      }
  }

private:
  /* VALUE; but if FAILED, set the flag and give SAFE.  */
  tree
  unless (tree failed, tree value, tree safe)
  {
    return build3 (COND_EXPR, TREE_TYPE (value), failed,
                   build2 (COMPOUND_EXPR, TREE_TYPE (value),
                           assign (m_overflowed, boolean_true_node), safe),
                   value);
  }

  /* A huge unsigned value comes from a negative one, and is reported so.  */
  static tree
  leaf (tree value)
  {
    return fold_convert (long_long_integer_type_node, value);
  }

  tree
  shift_count (tree count)
  {
    count = save_expr (count);
    return unless (
        either (compare (LT_EXPR, count, 0), compare (GT_EXPR, count, 62)),
        count, int_constant (0));
  }

  tree
  with_overflow (internal_fn operation, tree a, tree b)
  {
    tree type = long_long_integer_type_node;
    tree both = save_expr (build_call_expr_internal_loc (
        DECL_SOURCE_LOCATION (m_wrapper.function ()), operation,
        build_complex_type (type), 2, a, b));
    return unless (compare (NE_EXPR, build1 (IMAGPART_EXPR, type, both), 0),
                   build1 (REALPART_EXPR, type, both), int_constant (1));
  }

  function_builder &m_wrapper;
  tree m_overflowed;
};

}

tree
compute_size (function_builder &wrapper, const parameter &sized)
{
  if (!sized.extent)
    return int_constant (STARPU_GCC_NO_EXTENT);

  checked_arithmetic arithmetic (wrapper);
  tree size = int_constant (
      VOID_TYPE_P (sized.element) ? 1 : int_size_in_bytes (sized.element));
  tree negative = boolean_false_node;
  for (tree factor : *sized.extent)
    {
      tree bound = wrapper.evaluate (arithmetic.rewrite (factor), "bound");
      negative = either (negative, compare (LT_EXPR, bound, 0));
      size = wrapper.evaluate (arithmetic.binary (MULT_EXPR, size, bound),
                               "size");
    }
  return choose (negative, int_constant (-1),
                 choose (arithmetic.overflowed (),
                         int_constant (STARPU_GCC_EXTENT_OVERFLOW), size));
}

}

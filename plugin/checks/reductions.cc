/* What counts as accumulating into a reduction's buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/reductions.h"

namespace starpu_gcc
{

namespace
{

/* The operator that CODE belongs to.  */
std::optional<starpu_gcc_operator>
operator_of (tree_code code)
{
  switch (code)
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
      return STARPU_GCC_ADD;
    case MULT_EXPR:
    case RDIV_EXPR:
    case LSHIFT_EXPR:
      return STARPU_GCC_MULTIPLY;
    case MIN_EXPR:
      return STARPU_GCC_MIN;
    case MAX_EXPR:
      return STARPU_GCC_MAX;
    case BIT_AND_EXPR:
      return STARPU_GCC_AND;
    case BIT_IOR_EXPR:
      return STARPU_GCC_OR;
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
      return STARPU_GCC_XOR;
    default:
      return {};
    }
}

/* Truth values and complex numbers have other ways of being combined.  */
bool
is_ordinary_number (tree type)
{
  return SCALAR_FLOAT_TYPE_P (type)
         || (INTEGRAL_TYPE_P (type) && TREE_CODE (type) != BOOLEAN_TYPE);
}

}

bool
only_accumulate (const parameter &buffer, const std::set<tree_code> &operations)
{
  return !is_ordinary_number (buffer.element)
         || std::all_of (
             operations.begin (), operations.end (), [&] (tree_code code) {
               if (code == NEGATE_EXPR
                   && buffer.reduction == STARPU_GCC_MULTIPLY)
                 return true;
               /* This keeps a sum within the bits of its own type.  */
               if (code == BIT_AND_EXPR
                   && buffer.reduction <= STARPU_GCC_MULTIPLY)
                 return true;
               return code != NEGATE_EXPR && code != CALL_EXPR
                      && code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR
                      && code != RSHIFT_EXPR
                      && operator_of (code).value_or (buffer.reduction)
                             == buffer.reduction;
             });
}

bool
may_be_tested (const parameter &buffer)
{
  return !is_ordinary_number (buffer.element)
         || buffer.reduction != STARPU_GCC_ADD;
}

bool
may_absorb (const parameter &buffer, bool is_zero, bool is_conditional)
{
  if (TREE_CODE (buffer.element) == BOOLEAN_TYPE)
    return true;
  switch (buffer.reduction)
    {
    case STARPU_GCC_ADD:
    case STARPU_GCC_XOR:
      return false;
    case STARPU_GCC_AND:
      return is_zero;
    case STARPU_GCC_OR:
      return !is_zero;
    default:
      return is_conditional;
    }
}

}

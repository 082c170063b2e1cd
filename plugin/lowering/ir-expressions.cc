/* Turning the expressions of the loop IR into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polynomial.h"

#include "lowering/ir-function.h"

#include "compat.h"
#include "lowering/mathematics.h"
#include "lowering/runtime.h"

// clang-format off
#include "gimple-expr.h"
#include "gimplify.h"
#include "internal-fn.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

using ir::op;

bool
is_vector (ir::expr e)
{
  return e->type->kind == ir::category::vector;
}

bool
has_reals (ir::expr e)
{
  return (is_vector (e) ? e->type->element : e->type)->is_real ();
}

/* Write the bytes of the constant DATA at TO.  */
void
encode (ir::expr data, char *to)
{
  ir::type_ref type = data->type;
  for (size_t i = 0; i < data->operands.size (); i++)
    encode (data[i], to
                         + (type->element ? i * type->element->size
                                          : type->fields[i].offset));
  auto put = [=] (auto number) { memcpy (to, &number, sizeof number); };
  if (type->is_aggregate ())
    return;
  if (type == ir::real_of (sizeof (float)))
    put (static_cast<float> (ir::real_value (data)));
  else if (type->size == 8)
    put (data->value);
  else if (type->size == 4)
    put (static_cast<int32_t> (data->value));
  else if (type->size == 2)
    put (static_cast<int16_t> (data->value));
  else
    put (static_cast<int8_t> (data->value));
}

tree
real_constant (ir::expr e)
{
  unsigned char bytes[sizeof (double)];
  encode (e, reinterpret_cast<char *> (bytes));
  return native_interpret_expr (tree_type_of (e->type), bytes,
                                static_cast<int> (e->type->size));
}

tree
wrapping_operation (tree_code code, tree left, tree right)
{
  tree type = TREE_TYPE (left);
  tree wrapping = unsigned_type_for (type);
  return fold_convert (type, fold_build2 (code, wrapping,
                                          fold_convert (wrapping, left),
                                          fold_convert (wrapping, right)));
}

/* Whether each part of PLACE is at a multiple of its size.  */
bool
is_aligned (ir::expr place)
{
  size_t size = (is_vector (place) ? place->type->element : place->type)->size;
  for (; !place->operands.empty (); place = place[0])
    if (place.is (op::element)
            ? place->type->size % size != 0
            : !is_packed (place)
                  && place[0]->type->fields[place->value].offset % size != 0)
      return false;
  return true;
}

}

tree
tree_type_of (ir::type_ref type)
{
  switch (type->kind)
    {
    case ir::category::handle:
      return ptr_type_node;
    case ir::category::real:
      return type->size == sizeof (float) ? float_type_node : double_type_node;
    case ir::category::integer:
      return lang_hooks.types.type_for_size (8 * type->size, !type->is_signed);
    case ir::category::vector:
      return build_vector_type (tree_type_of (type->element), type->count);
    default:
      if (type->element && !type->element->is_aggregate ())
        return build_array_type_nelts (tree_type_of (type->element),
                                       std::max<size_t> (type->count, 1));
      return build_array_type_nelts (char_type_node,
                                     std::max<size_t> (type->size, 1));
    }
}

tree
memory_at (tree address, ir::expr place)
{
  tree type = tree_type_of (place->type);
  /* A record's members are accessed with their own types, so an access to a
     whole record must be allowed to alias anything.  */
  tree pointer
      = build_pointer_type (place->type->is_aggregate () ? char_type_node
                            : is_vector (place)          ? TREE_TYPE (type)
                                                         : type);
  if (place->type->is_aggregate () || !is_aligned (place))
    type = build_aligned_type (type, BITS_PER_UNIT);
  else if (is_vector (place))
    type = build_aligned_type (type, TYPE_ALIGN (TREE_TYPE (type)));
  tree result = build2 (MEM_REF, type, fold_convert (pointer, address),
                        build_int_cst (pointer, 0));
  suppress_all_warnings (result);
  return result;
}

tree
is_true (tree value)
{
  return fold_build2 (NE_EXPR, boolean_type_node, value,
                      build_zero_cst (TREE_TYPE (value)));
}

void
ir_function::bind (ir::expr variable, tree address)
{
  m_addresses[variable] = address;
}

void
ir_function::set (ir::expr named, tree initial)
{
  add (assign (variable (named), initial));
}

void
ir_function::load (ir::expr named)
{
  tree initial = read_member (
      m_addresses.at (named),
      { "", 0,
        build_aligned_type (tree_type_of (named->type), BITS_PER_UNIT) });
  m_addresses.erase (named);
  set (named, initial);
}

tree
ir_function::variable (ir::expr named)
{
  tree &known = m_variables[named];
  if (known)
    return known;
  /* A counter has 64 bits whatever its type, so that GCC sees subscripts go up
     with it.  */
  tree type = tree_type_of (named->where == ir::storage::counter ? ir::int64 ()
                                                                 : named->type);
  known = local (type, "variable");
  suppress_all_warnings (known);
  /* A kernel may be given one that has no value yet.  */
  if (!named->type->is_aggregate ())
    add (assign (known, build_zero_cst (type)));
  else
    {
      SET_DECL_ALIGN (known,
                      BITS_PER_UNIT * (named->type->size >= 128 ? 64 : 16));
      DECL_USER_ALIGN (known) = 1;
    }
  return known;
}

tree
ir_function::offset (ir::expr place)
{
  ir::expr bytes = ir::number (0);
  for (; !place->operands.empty (); place = place[0])
    if (place.is (op::element))
      bytes = bytes
              + simplified (place[1])
                    * ir::number (static_cast<int64_t> (place->type->size));
    else if (!is_packed (place))
      bytes = bytes
              + ir::number (static_cast<int64_t> (
                  place[0]->type->fields[place->value].offset));
  return value (bytes);
}

tree
ir_function::address (ir::expr place)
{
  ir::expr root = root_of (place);
  if (root->where == ir::storage::table && !is_bound (root))
    {
      std::string bytes (root->type->size, '\0');
      encode (root->contents, bytes.data ());
      bind (root, aligned_constant (bytes));
    }
  tree start = is_bound (root)          ? unshare_expr (m_addresses[root])
               : root.is (op::variable) ? address_of (variable (root))
                                        : aggregate (root);
  return fold_build_pointer_plus (fold_convert (ptr_type_node, start),
                                  offset (place));
}

/* The address of a copy of E, which is an aggregate and no place.  */
tree
ir_function::aggregate (ir::expr e)
{
  ir::expr copy = ir::variable (":copy", e->type, ir::storage::temporary);
  return build2 (COMPOUND_EXPR, ptr_type_node, store (variable (copy), e),
                 address (copy));
}

tree
ir_function::reference (ir::expr place)
{
  if (is_in_buffer (place))
    return in_buffer (place);
  bool is_own = place.is (op::variable) && !is_bound (place)
                && !place->type->is_aggregate ();
  return is_own ? variable (place) : memory_at (address (place), place);
}

tree
ir_function::conversion (ir::expr e)
{
  tree type = tree_type_of (e->type);
  if (is_vector (e) && is_vector (e[0]))
    return build_call_expr_internal_loc (m_where, IFN_VEC_CONVERT, type, 1,
                                         value (e[0]));
  if (is_vector (e))
    return build_vector_from_val (
        type, save_expr (value (convert (e->type->element, e[0]))));
  if (e[0]->type->is_real () && e->type->is_integer ())
    return build1 (FIX_TRUNC_EXPR, type, value (e[0]));
  return fold_convert (type, is_place (e[0]) ? reference (e[0]) : value (e[0]));
}

/* TEST as a truth value, or a mask of them.  */
tree
ir_function::comparison (ir::expr test)
{
  static const std::map<op, tree_code> codes = { { op::less, LT_EXPR },
                                                 { op::less_equal, LE_EXPR },
                                                 { op::equal, EQ_EXPR },
                                                 { op::not_equal, NE_EXPR } };
  if (!codes.count (test->code))
    return is_true (value (test));
  tree left = value (test[0]);
  return build2 (codes.at (test->code), truth_type_for (TREE_TYPE (left)), left,
                 value (test[1]));
}

tree
ir_function::function_call (ir::expr e)
{
  if (tree special = special_call (e))
    return special;
  tree type = tree_type_of (e->type);
  if (e->name == "select")
    return build3 (VEC_COND_EXPR, type, comparison (e[2]), value (e[1]),
                   value (e[0]));
  std::vector<tree> arguments (e->operands.size ());
  std::transform (e->operands.begin (), e->operands.end (), arguments.begin (),
                  [this] (ir::expr each) { return value (each); });
  return call_mathematics (m_where, e->name, type, arguments);
}

tree
ir_function::operation (ir::expr e)
{
  static const std::map<op, tree_code> codes
      = { { op::add, PLUS_EXPR },
          { op::subtract, MINUS_EXPR },
          { op::multiply, MULT_EXPR },
          { op::divide, TRUNC_DIV_EXPR },
          { op::remainder, TRUNC_MOD_EXPR },
          { op::shift_left, LSHIFT_EXPR },
          { op::shift_right, RSHIFT_EXPR },
          { op::bit_and, BIT_AND_EXPR },
          { op::bit_or, BIT_IOR_EXPR },
          { op::bit_xor, BIT_XOR_EXPR },
          { op::minimum, MIN_EXPR },
          { op::maximum, MAX_EXPR } };
  tree type = tree_type_of (e->type);
  if (e.is (op::logical_and) || e.is (op::logical_or))
    return fold_convert (
        type,
        build2 (e.is (op::logical_and) ? TRUTH_ANDIF_EXPR : TRUTH_ORIF_EXPR,
                boolean_type_node, comparison (e[0]), comparison (e[1])));
  if (e->code >= op::less)
    return fold_convert (type, comparison (e));

  tree_code code = codes.at (e->code);
  tree left = value (e[0]);
  tree right = value (e[1]);
  if (has_reals (e))
    return build2 (code == TRUNC_DIV_EXPR ? RDIV_EXPR : code, type, left,
                   right);
  if (!is_vector (e) && (m_wraps || e->type->size < 4)
      && (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR))
    return wrapping_operation (code, left, right);
  if ((code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR)
      || (e[1].is (op::constant) && e[1]->value != 0))
    return build2 (code, type, left, right);
  /* A bound may be computed for a loop that the source never reaches.  */
  right = save_expr (right);
  return build3 (COND_EXPR, type, is_true (right),
                 build2 (code, type, left, right), build_zero_cst (type));
}

tree
ir_function::value (ir::expr e)
{
  tree type = tree_type_of (e->type);
  switch (e->code)
    {
    case op::constant:
      return e->type->is_real () ? real_constant (e)
                                 : build_int_cst (type, e->value);
    case op::variable:
    case op::element:
    case op::member:
      return e->type->is_aggregate () ? reference (e)
                                      : fold_convert (type, reference (e));
    case op::convert:
      return conversion (e);
    case op::negate:
      if (m_wraps && e->type->is_integer ())
        return wrapping_operation (MINUS_EXPR, build_zero_cst (type),
                                   value (e[0]));
      return build1 (NEGATE_EXPR, type, value (e[0]));
    case op::complement:
      return build1 (BIT_NOT_EXPR, type, value (e[0]));
    case op::logical_not:
      return fold_convert (
          type, build1 (TRUTH_NOT_EXPR, boolean_type_node, comparison (e[0])));
    case op::select:
      return build3 (COND_EXPR, type, comparison (e[0]), value (e[1]),
                     value (e[2]));
    case op::call:
      return function_call (e);
    default:
      return operation (e);
    }
}

tree
ir_function::speculative_value (ir::expr e)
{
  bool wrapped = std::exchange (m_wraps, true);
  tree result = value (e);
  m_wraps = wrapped;
  return result;
}

}

/* Turning the host's part of a plan into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/plan.h"

#include "lowering/plans.h"

#include "lowering/programs.h"
#include "lowering/runtime.h"

// clang-format off
#include "gimple-expr.h"
#include "gimplify.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

using ir::op;

tree
scalar_type (ir::type_ref type)
{
  if (type->is_handle ())
    return ptr_type_node;
  if (type->is_real ())
    return type->size == sizeof (float) ? float_type_node : double_type_node;
  return lang_hooks.types.type_for_size (8 * type->size, !type->is_signed);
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
  return native_interpret_expr (scalar_type (e->type), bytes,
                                static_cast<int> (e->type->size));
}

tree
is_true (tree value)
{
  return fold_build2 (NE_EXPR, boolean_type_node, value,
                      build_zero_cst (TREE_TYPE (value)));
}

tree
new_label (tree function)
{
  tree label = create_artificial_label (DECL_SOURCE_LOCATION (function));
  DECL_CONTEXT (label) = function;
  return label;
}

tree
jump (tree label)
{
  return build1 (GOTO_EXPR, void_type_node, label);
}

tree
place_label (tree label)
{
  return build1 (LABEL_EXPR, void_type_node, label);
}

/* Devices' compilers allow what a sanitizer or a trap would not, and an
   assumption may be computed where the body would not compute it.  */
tree
integer_operation (tree_code code, tree left, tree right)
{
  tree type = TREE_TYPE (left);
  if (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR)
    {
      tree wrapping = unsigned_type_for (type);
      return fold_convert (type, fold_build2 (code, wrapping,
                                              fold_convert (wrapping, left),
                                              fold_convert (wrapping, right)));
    }
  if (code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR)
    return build2 (code, type, left, right);
  right = save_expr (right);
  return fold_build3 (COND_EXPR, type, is_true (right),
                      build2 (code, type, left, right), build_zero_cst (type));
}

}

void
host_function::bind (ir::expr variable, tree address)
{
  m_addresses[variable] = address;
}

void
host_function::set (ir::expr named, tree initial)
{
  add (assign (variable (named), initial));
}

tree
host_function::variable (ir::expr named)
{
  tree &known = m_variables[named];
  /* A kernel may be given one that has no value yet.  */
  if (!known)
    known = evaluate (build_zero_cst (scalar_type (named->type)), "variable");
  return known;
}

/* Of PLACE from its root, in bytes.  */
tree
host_function::offset (ir::expr place)
{
  ir::expr bytes = ir::number (0);
  for (; !place->operands.empty (); place = place[0])
    bytes = bytes
            + (place.is (op::element)
                   ? place[1]
                         * ir::number (static_cast<int64_t> (place->type->size))
                   : ir::number (static_cast<int64_t> (
                       place[0]->type->fields[place->value].offset)));
  return value (bytes);
}

/* Of PLACE, which is on the host.  */
tree
host_function::address (ir::expr place)
{
  ir::expr root = root_of (place);
  if (root->where == ir::storage::table && !m_addresses.count (root))
    {
      std::string bytes (root->type->size, '\0');
      encode (root->contents, bytes.data ());
      bind (root, string_constant (bytes));
    }
  if (!m_addresses.count (root))
    return address_of (variable (root));
  return fold_build_pointer_plus (unshare_expr (m_addresses[root]),
                                  offset (place));
}

tree
host_function::load (ir::expr place)
{
  ir::expr root = root_of (place);
  if (place == root && !m_addresses.count (root))
    return variable (root);
  tree type = scalar_type (place->type);
  if (!is_in_buffer (place))
    return read_member (address (place),
                        { "", 0, build_aligned_type (type, BITS_PER_UNIT) });
  tree copy = local (type, "fetched");
  return save_expr (build2 (COMPOUND_EXPR, type,
                            call (m_where, RUNTIME_FUNCTION (starpu_gcc_fetch),
                                  { address_of (copy), value (root),
                                    offset (place), TYPE_SIZE_UNIT (type) }),
                            copy));
}

tree
host_function::function_call (ir::expr e)
{
  std::vector<tree> arguments;
  std::vector<tree> types;
  for (ir::expr each : e->operands)
    {
      arguments.push_back (value (each));
      types.push_back (scalar_type (each->type));
    }
  tree type = scalar_type (e->type);
  bool is_wide = e[0]->type->size == 8;
  static const std::map<std::string,
                        std::pair<built_in_function, built_in_function>>
      builtins = { { "isnan", { BUILT_IN_ISNAN, BUILT_IN_ISNAN } },
                   { "isinf", { BUILT_IN_ISINF, BUILT_IN_ISINF } },
                   { "isfinite", { BUILT_IN_ISFINITE, BUILT_IN_ISFINITE } },
                   { "signbit", { BUILT_IN_SIGNBITF, BUILT_IN_SIGNBIT } },
                   { "fabs", { BUILT_IN_FABSF, BUILT_IN_FABS } },
                   { "popcount", { BUILT_IN_POPCOUNT, BUILT_IN_POPCOUNTLL } },
                   { "clz", { BUILT_IN_CLZ, BUILT_IN_CLZLL } } };
  tree function;
  if (auto found = builtins.find (e->name); found != builtins.end ())
    function = builtin_decl_explicit (is_wide ? found->second.second
                                              : found->second.first);
  else
    function = external_function (
        (e->name + (is_wide ? "" : "f")).c_str (),
        build_function_type_array (type, static_cast<int> (types.size ()),
                                   types.data ()));
  return fold_convert (type, call (m_where, function, arguments));
}

tree
host_function::operation (ir::expr e)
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
          { op::maximum, MAX_EXPR },
          { op::less, LT_EXPR },
          { op::less_equal, LE_EXPR },
          { op::equal, EQ_EXPR },
          { op::not_equal, NE_EXPR },
          { op::logical_and, TRUTH_ANDIF_EXPR },
          { op::logical_or, TRUTH_ORIF_EXPR } };
  tree_code code = codes.at (e->code);
  tree type = scalar_type (e->type);
  tree left = value (e[0]);
  tree right = value (e[1]);
  if (e->code >= op::logical_and)
    return fold_convert (type, build2 (code, boolean_type_node, is_true (left),
                                       is_true (right)));
  if (e->code >= op::less)
    return fold_convert (type, build2 (code, boolean_type_node, left, right));
  if (e->type->is_real ())
    return build2 (code == TRUNC_DIV_EXPR ? RDIV_EXPR : code, type, left,
                   right);
  return integer_operation (code, left, right);
}

tree
host_function::value (ir::expr e)
{
  tree type = scalar_type (e->type);
  switch (e->code)
    {
    case op::constant:
      return e->type->is_real () ? real_constant (e)
                                 : build_int_cst (type, e->value);
    case op::variable:
    case op::element:
    case op::member:
      return fold_convert (type, load (e));
    case op::convert:
      if (e[0]->type->is_real () && e->type->is_integer ())
        return build1 (FIX_TRUNC_EXPR, type, value (e[0]));
      return fold_convert (type, value (e[0]));
    case op::negate:
      if (e->type->is_real ())
        return build1 (NEGATE_EXPR, type, value (e[0]));
      return integer_operation (MINUS_EXPR, build_zero_cst (type),
                                value (e[0]));
    case op::complement:
      return build1 (BIT_NOT_EXPR, type, value (e[0]));
    case op::logical_not:
      return fold_convert (type, invert_truthvalue (is_true (value (e[0]))));
    case op::select:
      return build3 (COND_EXPR, type, is_true (value (e[0])), value (e[1]),
                     value (e[2]));
    case op::call:
      return function_call (e);
    default:
      return operation (e);
    }
}

tree
host_function::loop (const ir::statement &source)
{
  ir::expr goes_on = source.value;
  std::vector<tree> code;
  tree step = build_empty_stmt (m_where);
  if (source.is (ir::action::count))
    {
      /* The host may have had to wait for these.  */
      ir::expr limit = ir::variable ("limit", ir::int64 ());
      ir::expr now = wide (source.target);
      code = { lower (ir::assign (source.target, source.value)),
               lower (ir::assign (limit, source.limit)) };
      goes_on = source.down ? less (limit, now) : less (now, limit);
      step = lower (ir::assign (
          source.target, source.down ? now - source.step : now + source.step));
    }
  tree top = new_label (function ());
  code.push_back (place_label (top));
  code.push_back (
      build3 (COND_EXPR, void_type_node, is_true (value (goes_on)),
              in_sequence ({ lower (source.body), step, jump (top) }),
              build_empty_stmt (m_where)));
  return in_sequence (code);
}

tree
host_function::launch (const ir::statement &source)
{
  std::vector<tree> global;
  std::vector<tree> local;
  for (size_t i = 0; i < source.value->operands.size (); i += 2)
    {
      global.push_back (value (source.value[i] * source.value[i + 1]));
      local.push_back (value (source.value[i + 1]));
    }
  std::vector<kernel_argument> arguments;
  for (ir::expr each : source.launched->parameters)
    arguments.push_back ({ address (each), size_int (each->type->size) });
  location_t where = source.where.location
                         ? static_cast<location_t> (source.where.location)
                         : m_where;
  return launch_kernel (function (), where, m_program, source.launched->name,
                        global, local, arguments);
}

tree
host_function::lower (const ir::statement &source)
{
  switch (source.kind)
    {
    case ir::action::assign:
      return assign (variable (source.target), value (source.value));
    case ir::action::branch:
      return build3 (COND_EXPR, void_type_node, is_true (value (source.value)),
                     lower (source.body), lower (source.otherwise));
    case ir::action::repeat:
    case ir::action::count:
      return loop (source);
    case ir::action::block:
      {
        tree end = m_labels[source.label] = new_label (function ());
        return in_sequence ({ lower (source.body), place_label (end) });
      }
    case ir::action::exit:
      return jump (m_labels.at (source.label));
    case ir::action::allocate:
      {
        int slot = m_slots.try_emplace (source.target, m_slots.size ())
                       .first->second;
        ir::expr size = ir::number (
            static_cast<int64_t> (source.target->type->element->size));
        return assign (
            variable (source.target),
            call (m_where, RUNTIME_FUNCTION (starpu_gcc_scratch),
                  { int_constant (slot),
                    value (larger (source.value, ir::number (1)) * size) }));
      }
    case ir::action::launch:
      return launch (source);
    default:
      return build_empty_stmt (m_where);
    }
}

tree
host_function::lower (const ir::statements &list)
{
  std::vector<tree> code (list.size ());
  std::transform (list.begin (), list.end (), code.begin (),
                  [this] (const ir::statement &each) { return lower (each); });
  return in_sequence (code);
}

void
host_function::add_plan (const ir::statements &plan, tree program)
{
  m_program = program;
  add (lower (plan));
}

}

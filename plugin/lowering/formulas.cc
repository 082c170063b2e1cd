/* Evaluating the invariants of a footprint in GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/formulas.h"

#include "frontend/extents.h"
#include "lowering/runtime.h"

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

using formula_op = footprints::op;

tree
as_long (tree value)
{
  return fold_convert (long_long_integer_type_node, value);
}

tree
as_unsigned (tree value)
{
  return fold_convert (long_long_unsigned_type_node, value);
}

tree
narrowed (tree value, int bits, bool is_unsigned)
{
  return as_long (
      fold_convert (build_nonstandard_integer_type (bits, is_unsigned), value));
}

tree
compare_values (tree_code code, tree a, tree b)
{
  return fold_build2 (code, boolean_type_node, a, b);
}

tree
select (tree condition, tree a, tree b)
{
  return fold_build3 (COND_EXPR, long_long_integer_type_node, condition, a, b);
}

}

formula_builder::formula_builder (function_builder &lister, const task &owner,
                                  const packed_arguments &packed)
    : m_lister (lister), m_packed (packed), m_found (owner.footprint->found),
      m_atoms (m_found.atoms),
      m_overflowed (lister.evaluate (int_constant (0), "overflowed"))
{
}

tree
formula_builder::take_overflow ()
{
  return std::exchange (m_may_overflow, false) ? m_overflowed : NULL_TREE;
}

tree
formula_builder::variable_of (symbol index)
{
  tree &variable = m_indexes[index];
  return variable
             ? variable
             : variable = m_lister.local (long_long_integer_type_node, "index");
}

tree
formula_builder::describe (const std::string &name, location_t where,
                           starpu_gcc_shape shape, bool writes, int flags,
                           int parameter, int cell, tree locate)
{
  using described = starpu_gcc_region;
  return address_of (static_variable (
      symbol_for (m_lister.function (), std::to_string (m_descriptions++)),
      structure (
          "starpu_gcc_region", sizeof (described),
          { { MEMBER (described, name), string_constant (name) },
            { MEMBER (described, file),
              build_string_literal (user_file (where).size () + 2,
                                    (user_file (where) + '\0').c_str ()) },
            { MEMBER (described, line), line_constant (where) },
            { MEMBER (described, shape), int_constant (shape) },
            { MEMBER (described, mode),
              int_constant (writes ? STARPU_GCC_READ_WRITE : STARPU_GCC_READ) },
            { MEMBER (described, flags), int_constant (flags) },
            { MEMBER (described, parameter), int_constant (parameter) },
            { MEMBER (described, cell), int_constant (cell) },
            { MEMBER (described, locate), locate } })));
}

tree
formula_builder::arithmetic (tree_code code, tree a, tree b, bool is_checked)
{
  if (!is_checked || integer_zerop (a)
      || (code == MULT_EXPR && integer_onep (a)))
    return keep (as_long (fold_build2 (code, long_long_unsigned_type_node,
                                       as_unsigned (a), as_unsigned (b))));
  tree type = long_long_integer_type_node;
  tree both = m_lister.evaluate (
      build_call_expr_internal_loc (DECL_SOURCE_LOCATION (m_lister.function ()),
                                    code == MULT_EXPR ? IFN_MUL_OVERFLOW
                                                      : IFN_ADD_OVERFLOW,
                                    build_complex_type (type), 2, a, b),
      "both");
  m_lister.add (
      assign (m_overflowed, build2 (BIT_IOR_EXPR, type, m_overflowed,
                                    build1 (IMAGPART_EXPR, type, both))));
  m_may_overflow = true;
  return keep (build1 (REALPART_EXPR, type, both));
}

tree
formula_builder::evaluate (const formula &value, bool is_sure)
{
  /* Pointer terms are added without a check for overflow, since addresses are
     far from the limit.  */
  formula numbers;
  formula pointers;
  for (const formula::term &each : value.terms ())
    {
      formula &part = m_atoms[each.factors[0]].is_pointer && !each.factors[1]
                              && absu_hwi (each.coefficient) == 1
                          ? pointers
                          : numbers;
      part = part + footprints::formula_of (each);
    }
  footprints::interval range = m_atoms.range (numbers);
  bool is_checked = range.least == INT64_MIN || range.most == INT64_MAX;

  tree total = int_constant (0);
  for (const formula *part : { &numbers, &pointers })
    for (const formula::term &each : part->terms ())
      {
        tree product = int_constant (each.coefficient);
        for (symbol factor : each.factors)
          if (factor)
            product = arithmetic (MULT_EXPR, product,
                                  evaluate_atom (factor, is_sure),
                                  is_checked && part == &numbers);
        total = arithmetic (PLUS_EXPR, total, product,
                            is_checked && part == &numbers);
      }
  return total;
}

tree
formula_builder::evaluate_load (symbol name, bool is_sure)
{
  footprints::atom described = m_atoms[name];
  const formula &at = described.operands[0];
  bool is_in_loop = false;
  m_atoms.visit (at, [&] (symbol each) {
    is_in_loop |= m_atoms[each].code == formula_op::index;
    return true;
  });
  loaded &kept = m_loads[name];
  if (!kept.value)
    {
      auto cell = m_found.cells.find (at);
      kept = { m_lister.local (integer_type_node, "is_loaded"),
               m_lister.local (long_long_integer_type_node, "loaded"),
               describe (described.name, described.location, STARPU_GCC_BYTES,
                         false, 0, -1,
                         cell == m_found.cells.end () ? 0 : cell->second) };

      m_lister.add_first (
          in_sequence ({ assign (kept.is_made, integer_zero_node),
                         assign (kept.value, int_constant (0)) }));
    }

  symbol base = m_atoms.base (at);
  bool exists
      = is_sure
        || (m_atoms[base].is_valid && (at - formula::of (base)).as_constant ());
  tree peek = call (DECL_SOURCE_LOCATION (m_lister.function ()),
                    RUNTIME_FUNCTION (starpu_gcc_peek),
                    { m_lister.parameter (0), unshare_expr (kept.description),
                      evaluate (at, is_sure), int_constant (described.bits / 8),
                      int_constant (exists) });
  tree load = assign (kept.value,
                      narrowed (peek, described.bits, described.is_unsigned));
  m_lister.add (
      is_in_loop
          ? load
          : build3 (
              COND_EXPR, void_type_node,
              compare_values (EQ_EXPR, kept.is_made, integer_zero_node),
              in_sequence ({ load, assign (kept.is_made, integer_one_node) }),
              void_node));
  return kept.value;
}

tree
formula_builder::evaluate_operation (const footprints::atom &described,
                                     bool is_sure)
{
  tree type = long_long_integer_type_node;
  tree zero = int_constant (0);
  /* The body may skip all but the first operand of these.  */
  bool is_lazy = described.code == formula_op::select
                 || described.code == formula_op::both;
  std::vector<tree> operands;
  for (const formula &each : described.operands)
    operands.push_back (
        evaluate (each, is_sure && (operands.empty () || !is_lazy)));
  tree a = operands[0];
  tree b = operands.back ();
  auto binary = [&] (tree_code code) { return fold_build2 (code, type, a, b); };
  switch (described.code)
    {
    case formula_op::wrap:
      return narrowed (a, described.bits, described.is_unsigned);
    case formula_op::is_natural:
      return as_long (compare_values (GE_EXPR, a, zero));
    case formula_op::is_zero:
      return as_long (compare_values (EQ_EXPR, a, zero));
    case formula_op::is_below:
      return as_long (
          compare_values (LT_EXPR, as_unsigned (a), as_unsigned (b)));
    case formula_op::both:
    case formula_op::bit_and:
      return binary (BIT_AND_EXPR);
    case formula_op::bit_or:
      return binary (BIT_IOR_EXPR);
    case formula_op::bit_xor:
      return binary (BIT_XOR_EXPR);
    case formula_op::product:
      return arithmetic (MULT_EXPR, a, b, true);
    case formula_op::minimum:
      return binary (MIN_EXPR);
    case formula_op::maximum:
      return binary (MAX_EXPR);
    case formula_op::select:
      return select (compare_values (NE_EXPR, a, zero), operands[1], b);
    case formula_op::shift_left:
      return arithmetic (
          MULT_EXPR, a,
          keep (as_long (fold_build2 (
              LSHIFT_EXPR, long_long_unsigned_type_node,
              as_unsigned (int_constant (1)),
              fold_build2 (BIT_AND_EXPR, type, b, int_constant (63))))),
          true);
    case formula_op::shift_right:
      return fold_build2 (
          RSHIFT_EXPR, type, a,
          fold_build2 (BIT_AND_EXPR, type, b, int_constant (63)));
    case formula_op::quotient:
    case formula_op::floor_quotient:
    case formula_op::remainder:
      {
        /* Where the body would trap, or not divide at all, any value will
           do.  */
        tree traps = fold_build2 (
            TRUTH_OR_EXPR, boolean_type_node, compare_values (EQ_EXPR, b, zero),
            fold_build2 (
                TRUTH_AND_EXPR, boolean_type_node,
                compare_values (EQ_EXPR, b, int_constant (-1)),
                compare_values (EQ_EXPR, a, int_constant (INT64_MIN))));
        b = keep (select (traps, int_constant (1), b));
        return binary (described.code == formula_op::quotient ? TRUNC_DIV_EXPR
                       : described.code == formula_op::remainder
                           ? TRUNC_MOD_EXPR
                           : FLOOR_DIV_EXPR);
      }
    default:
      return a;
    }
}

tree
formula_builder::evaluate_atom (symbol name, bool is_sure)
{
  if (auto found = m_values.find (name); found != m_values.end ())
    return found->second;
  footprints::atom described = m_atoms[name];
  tree value;
  switch (described.code)
    {
    case formula_op::index:
      return variable_of (name);
    case formula_op::argument:
      value = as_long (
          member_value (m_lister.parameter (1),
                        build_nonstandard_integer_type (described.bits,
                                                        described.is_unsigned),
                        int_byte_position (m_packed.field (described.parameter))
                            + described.detail));
      break;
    case formula_op::global:
      value = as_long (address_of (described.decl));
      break;
    case formula_op::load:
      value = evaluate_load (name, is_sure);
      break;
    default:
      value = evaluate_operation (described, is_sure);
    }
  return m_values[name] = keep (value);
}

}

/* Turning the statements of the loop IR into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/effects.h"

#include "lowering/ir-function.h"

#include "lowering/runtime.h"

// clang-format off
#include "gimple-expr.h"
#include "gimplify.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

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

tree
annotate (tree condition, annot_expr_kind kind, int number = 0)
{
  return build3 (ANNOTATE_EXPR, TREE_TYPE (condition), condition,
                 build_int_cst (integer_type_node, kind),
                 build_int_cst (integer_type_node, number));
}

}

void
ir_function::bind_arguments (const task &owner, const packed_arguments &packed,
                             const translated_task &source)
{
  for (size_t i = 0; i < owner.parameters.size (); i++)
    {
      const starpu_gcc::parameter &each = owner.parameters[i];
      ir::expr variable = source.parameters[i];
      if (!variable)
        continue;
      tree slot = fold_build_pointer_plus_hwi (
          parameter (0),
          int_byte_position (packed.field (i))
              + static_cast<HOST_WIDE_INT> (each.pointer_offset));
      bind (variable, each.kind == STARPU_GCC_CONSTANT
                          ? read_member (slot, { "", 0, ptr_type_node })
                          : slot);
      if (each.is_buffer ())
        set (source.code.lengths.at (variable),
             build2 (FLOOR_DIV_EXPR, tree_type<int64_t> (),
                     read_member (parameter (1), { "", i * sizeof (int64_t),
                                                   tree_type<int64_t> () }),
                     build_int_cst (tree_type<int64_t> (),
                                    static_cast<HOST_WIDE_INT> (
                                        variable->type->element->size))));
    }
}

location_t
ir_function::location_of (const ir::statement &source) const
{
  return source.where.location
             ? LOCATION_LOCUS (static_cast<location_t> (source.where.location))
             : m_where;
}

tree
ir_function::store (tree place, ir::expr stored)
{
  if (!stored->type->is_aggregate ())
    return assign (place, value (stored));
  if (stored.is (ir::op::select))
    return build3 (COND_EXPR, void_type_node, comparison (stored[0]),
                   store (place, stored[1]),
                   store (unshare_expr (place), stored[2]));
  if (!stored.is (ir::op::initializer))
    return assign (place, value (stored));

  /* Build the aggregate in a temporary, because its parts may use the place's
     old value.  */
  ir::expr whole
      = ir::variable (":whole", stored->type, ir::storage::temporary);
  std::vector<tree> code;
  for (size_t i = 0; i < stored->operands.size (); i++)
    code.push_back (store (
        reference (stored->type->element
                       ? element (whole, ir::number (static_cast<int64_t> (i)))
                       : ir::member (whole, i)),
        stored[i]));
  code.push_back (assign (place, reference (whole)));
  return in_sequence (code);
}

tree
ir_function::loop (const ir::statement &source)
{
  std::vector<tree> code;
  tree step = build_empty_stmt (m_where);
  tree goes_on;
  if (source.is (ir::action::count))
    {
      /* The host may have had to wait for these.  */
      tree limit = local (tree_type<int64_t> (), "limit");
      tree now = variable (source.target);
      code = { assign (now, value (source.value)),
               assign (limit, value (source.limit)) };
      goes_on = build2 (source.down ? GT_EXPR : LT_EXPR, boolean_type_node, now,
                        limit);
      step = assign (now, build2 (source.down ? MINUS_EXPR : PLUS_EXPR,
                                  TREE_TYPE (now), now, value (source.step)));

      /* Iterations would share a variable that is in memory, unless each has
         its own element of it.  */
      bool shares_memory
          = contains_statement (source.body, [&] (const ir::statement &each) {
              if (!each.target || is_in_buffer (each.target))
                return each.is_loop ();
              ir::expr root = root_of (each.target);
              return each.is_loop () || is_bound (root)
                     || (root->type->is_aggregate ()
                         && !mentions (each.target, source.target));
            });
      if (source.is_independent && !shares_memory)
        goes_on = annotate (goes_on, annot_expr_ivdep_kind);
      if (source.unrolling == 1)
        goes_on = annotate (goes_on, annot_expr_unroll_kind, 1);
    }
  else
    goes_on = comparison (source.value);

  tree top = new_label (function ());
  tree end = new_label (function ());
  tree start = new_label (function ());
  code.insert (code.end (),
               { place_label (top),
                 build3_loc (location_of (source), COND_EXPR, void_type_node,
                             goes_on, jump (start), jump (end)),
                 place_label (start), lower (source.body), step, jump (top),
                 place_label (end) });
  for (tree each : code)
    if (!EXPR_HAS_LOCATION (each))
      protected_set_expr_location (each, location_of (source));
  return in_sequence (code);
}

tree
ir_function::lower (const ir::statement &source)
{
  switch (source.kind)
    {
    case ir::action::declare:
      return build_empty_stmt (m_where);
    case ir::action::assign:
      return store (reference (source.target), source.value);
    case ir::action::branch:
      {
        tree test = source.is_speculative
                        ? is_true (speculative_value (source.value))
                        : comparison (source.value);
        return build3 (COND_EXPR, void_type_node, test, lower (source.body),
                       lower (source.otherwise));
      }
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
    default:
      return lower_special (source);
    }
}

tree
ir_function::lower (const ir::statements &list)
{
  std::vector<tree> code;
  for (const ir::statement &each : list)
    {
      location_t outer = std::exchange (m_where, location_of (each));
      code.push_back (lower (each));
      if (TREE_CODE (code.back ()) != STATEMENT_LIST)
        protected_set_expr_location (code.back (), m_where);
      m_where = outer;
    }
  return in_sequence (code);
}

}

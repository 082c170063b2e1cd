/* Finding where the result of a task's call goes.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC has by now taken `x += f ()' apart, into the call, the address of `x', a
   load, conversions, an addition and a store.  */

#include "lowering/destinations.h"
#include "frontend/parameters.h"
#include "generic/written.h"

namespace starpu_gcc
{

namespace
{

/* No expression is followed for more statements than this.  */
constexpr int longest_expression = 100;

/* The code for TYPE that starpu_gcc_deliver takes, or nothing if the runtime
   cannot compute with TYPE.  */
std::optional<unsigned>
type_code (tree type)
{
  std::optional<starpu_gcc_number> number
      = is_scalar (type) ? number_kind (type) : std::nullopt;
  if (!number || *number == STARPU_GCC_COMPLEX
      || (*number <= STARPU_GCC_UNSIGNED && !type_has_mode_precision_p (type)))
    return {};
  return *number * 32 + static_cast<unsigned> (int_size_in_bytes (type));
}

std::optional<starpu_gcc_delivery>
operation_of (tree_code code)
{
  switch (code)
    {
    case PLUS_EXPR:
      return STARPU_GCC_ADD_RESULT;
    case MINUS_EXPR:
      return STARPU_GCC_SUBTRACT_RESULT;
    case MULT_EXPR:
      return STARPU_GCC_MULTIPLY_RESULT;
    case TRUNC_DIV_EXPR:
    case RDIV_EXPR:
      return STARPU_GCC_DIVIDE_RESULT;
    case TRUNC_MOD_EXPR:
      return STARPU_GCC_REMAINDER_RESULT;
    case BIT_AND_EXPR:
      return STARPU_GCC_AND_RESULT;
    case BIT_IOR_EXPR:
      return STARPU_GCC_OR_RESULT;
    case BIT_XOR_EXPR:
      return STARPU_GCC_XOR_RESULT;
    default:
      return {};
    }
}

/* Whether STATEMENT converts a number as a C++ cast would.  */
bool
is_conversion (gimple *statement)
{
  tree_code code = gimple_assign_rhs_code (statement);
  tree to = TREE_TYPE (gimple_assign_lhs (statement));
  return (CONVERT_EXPR_CODE_P (code) || code == FLOAT_EXPR
          || code == FIX_TRUNC_EXPR)
         && type_code (to) && TREE_CODE (to) != BOOLEAN_TYPE
         && type_code (TREE_TYPE (gimple_assign_rhs1 (statement)));
}

/* Whether STATEMENT computes a temporary and does nothing else, as `v[i]' does
   for a container.  */
bool
is_pure_step (gimple *statement)
{
  tree result = gimple_get_lhs (statement);
  if (!result
      || !(TREE_CODE (result) == SSA_NAME
           || (VAR_P (result) && DECL_ARTIFICIAL (result)
               && is_gimple_reg (result))))
    return false;
  if (is_gimple_assign (statement))
    return !gimple_assign_single_p (statement)
           || !TREE_THIS_VOLATILE (gimple_assign_rhs1 (statement));
  tree callee = gimple_call_fndecl (statement);
  for (const char *name : { "operator[]", "operator*", "operator->", "data",
                            "front", "back", "get", "size" })
    if (has_name (callee, name))
      return is_from_library (callee) && TREE_NOTHROW (callee);
  return false;
}

/* Follows a result through the statements after its call.  */
class tracker
{
public:
  tracker (gcall *call, const register_uses &uses)
      : m_uses (uses), m_value (gimple_call_lhs (call)),
        m_returned (TREE_TYPE (m_value)), m_found{
          m_value, STARPU_GCC_COPY_RESULT, call, {}
        }
  {
  }

  destination
  run ()
  {
    gimple *each = m_found.last->next;
    for (int i = 0;
         each && i < longest_expression && m_uses.is_used_once (m_value);
         i++, each = each->next)
      if (is_gimple_debug (each))
        continue;
      else if (mentions (each, m_value)
                   ? !is_gimple_assign (each) || !absorb (each)
                   : !is_pure_step (each))
        break;
      else
        m_definitions[gimple_get_lhs (each)] = each;
    return m_found;
  }

private:
  /* Whether A and B are the same, though their parts may have been computed
     twice.  */
  bool
  are_same (tree a, tree b) const
  {
    if (!a || !b || operand_equal_p (a, b, 0))
      return !a == !b;
    if (EXPR_P (a) && TREE_CODE (a) == TREE_CODE (b))
      {
        for (int i = 0; i < TREE_OPERAND_LENGTH (a); i++)
          if (!are_same (TREE_OPERAND (a, i), TREE_OPERAND (b, i)))
            return false;
        return types_compatible_p (TREE_TYPE (a), TREE_TYPE (b));
      }
    gimple *x = definition_of (a);
    gimple *y = definition_of (b);
    if (!x || !y || !is_gimple_assign (x) || !is_gimple_assign (y)
        || gimple_assign_rhs_code (x) != gimple_assign_rhs_code (y))
      return false;
    for (unsigned i = 1; i < gimple_num_ops (x); i++)
      if (!are_same (gimple_op (x, i), gimple_op (y, i)))
        return false;
    return types_compatible_p (TREE_TYPE (a), TREE_TYPE (b));
  }

  gimple *
  definition_of (tree t) const
  {
    auto found = m_definitions.find (t);
    return found == m_definitions.end () ? nullptr : found->second;
  }

  /* The place whose value OPERAND is, after one conversion at most.  */
  tree
  source_of (tree operand)
  {
    bool is_converted = false;
    for (gimple *each;
         m_uses.is_used_once (operand) && (each = definition_of (operand))
         && is_gimple_assign (each)
         && (gimple_assign_single_p (each)
             || (is_conversion (each) && !std::exchange (is_converted, true)));)
      {
        m_taken.push_back (each);
        operand = gimple_assign_rhs1 (each);
      }
    return operand;
  }

  /* STATEMENT uses the value.  The result is false if it cannot be left to the
     runtime.  */
  bool
  absorb (gimple *statement)
  {
    tree result = gimple_assign_lhs (statement);
    tree first = gimple_assign_rhs1 (statement);
    tree_code code = gimple_assign_rhs_code (statement);
    if (std::optional<starpu_gcc_delivery> operation = operation_of (code))
      {
        if (m_source || !type_code (m_returned)
            || !type_code (TREE_TYPE (result))
            || TREE_CODE (TREE_TYPE (result)) == BOOLEAN_TYPE
            || (first == m_value && !commutative_tree_code (code)))
          return false;
        m_operation = *operation;
        m_computed = TREE_TYPE (result);
        m_source = source_of (first == m_value ? gimple_assign_rhs2 (statement)
                                               : first);
        m_is_converted = false;
      }
    else if (first != m_value
             || !(gimple_assign_single_p (statement)
                  || (is_conversion (statement)
                      && !std::exchange (m_is_converted, true))))
      return false;
    m_taken.push_back (statement);
    m_value = result;

    if (!m_source && !m_is_converted)
      m_found = { result, STARPU_GCC_COPY_RESULT, statement, m_taken };
    else if (std::optional<unsigned> stored = type_code (TREE_TYPE (result));
             stored && (!m_source || are_same (m_source, result)))
      m_found = { result,
                  m_operation | *type_code (m_returned) << 8
                      | *type_code (m_source ? m_computed : TREE_TYPE (result))
                            << 16
                      | *stored << 24,
                  statement, m_taken };
    return true;
  }

  const register_uses &m_uses;
  tree m_value;
  tree m_returned;
  destination m_found;
  std::unordered_map<tree, gimple *> m_definitions;
  std::vector<gimple *> m_taken;
  bool m_is_converted = false;

  /* Once the value has been combined with that of some place.  */
  tree m_source = NULL_TREE;
  tree m_computed = NULL_TREE;
  starpu_gcc_delivery m_operation = STARPU_GCC_ASSIGN_RESULT;
};

}

register_uses::register_uses (const std::vector<listed_statement> &list)
{
  for (const listed_statement &each : list)
    {
      for_each_operand (each.statement, [&] (tree t) {
        if (SSA_VAR_P (t))
          mentions[t]++;
        if (SSA_VAR_P (t) && is_a<gasm *> (each.statement))
          pinned.insert (t);
        return true;
      });
      if (tree result = gimple_get_lhs (each.statement))
        writes[result]++;
    }
}

bool
register_uses::is_used_once (tree t) const
{
  auto found = mentions.find (t);
  return found != mentions.end () && found->second == 2 && writes.count (t)
         && writes.at (t) == 1 && is_gimple_reg (t)
         && TREE_CODE (t) != PARM_DECL && TREE_CODE (t) != RESULT_DECL;
}

destination
find_destination (gcall *call, const register_uses &uses)
{
  return tracker (call, uses).run ();
}

bool
put_calls_first (const std::vector<listed_statement> &list,
                 const register_uses &uses)
{
  std::unordered_set<tree> results;
  std::vector<const listed_statement *> movable;
  for (const listed_statement &each : list)
    if (tree result = gimple_get_lhs (each.statement);
        result && called_task (each.statement))
      results.insert (result);
    else if (result && is_gimple_assign (each.statement)
             && is_pure_step (each.statement) && uses.is_used_once (result))
      {
        bool is_derived = false;
        bool has_only_registers = true;
        for (unsigned i = 1; i < gimple_num_ops (each.statement); i++)
          {
            is_derived |= results.count (gimple_op (each.statement, i)) > 0;
            has_only_registers &= is_gimple_val (gimple_op (each.statement, i));
          }
        if (is_derived && has_only_registers)
          {
            results.insert (result);
            movable.push_back (&each);
          }
      }

  bool has_moved = false;
  for (auto each = movable.rbegin (); each != movable.rend (); ++each)
    {
      gimple *moved = (*each)->statement;
      gimple *last_call = nullptr;
      gimple *next = moved->next;
      for (int i = 0; next && i < longest_expression
                      && !mentions (next, gimple_get_lhs (moved))
                      && (is_gimple_debug (next) || called_task (next)
                          || is_pure_step (next))
                      && !(gimple_get_lhs (next)
                           && mentions (moved, gimple_get_lhs (next)));
           i++, next = next->next)
        if (called_task (next))
          last_call = next;
      if (!last_call)
        continue;
      gimple_stmt_iterator position = (*each)->position ();
      gsi_remove (&position, false);
      position = gsi_for_stmt (last_call, (*each)->sequence);
      gsi_insert_after_without_update (&position, moved, GSI_SAME_STMT);
      has_moved = true;
    }
  return has_moved;
}

}

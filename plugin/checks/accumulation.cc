/* Whether a value is accumulated from an element of a reduction's buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/accumulation.h"

#include "generic/cxx.h"

namespace starpu_gcc::footprints
{

namespace
{

/* This keeps the compiler's own stack small.  */
constexpr int longest_chain = 2000;

constexpr flaw other_operator{ "is updated with another operator here", true };
constexpr flaw other_type{ "is converted to another type and back here", true };
constexpr flaw no_exact_merge{
  "is updated here in a way that merging would not repeat", false
};

bool
is_extreme (starpu_gcc_operator operation)
{
  return operation == STARPU_GCC_MIN || operation == STARPU_GCC_MAX;
}

bool
is_bool (tree type)
{
  return type && TREE_CODE (type) == BOOLEAN_TYPE;
}

/* Whether the type A, which may be null, has just the values that B has.  */
bool
has_same_values (tree a, tree b)
{
  return a && holds_all_of (a, b) && holds_all_of (b, a);
}

/* The one of `&', `|' and `^' that OPERATION is for bools.  */
starpu_gcc_operator
as_logic (starpu_gcc_operator operation)
{
  switch (operation)
    {
    case STARPU_GCC_ADD:
    case STARPU_GCC_MAX:
      return STARPU_GCC_OR;
    case STARPU_GCC_MULTIPLY:
    case STARPU_GCC_MIN:
      return STARPU_GCC_AND;
    default:
      return operation;
    }
}

/* The operator that CODE accumulates by, with the total on OWN_SIDE.  */
std::optional<starpu_gcc_operator>
operator_of (tree_code code, size_t own_side)
{
  if (own_side == 1 && !commutative_tree_code (code))
    return {};
  switch (code)
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
      return STARPU_GCC_ADD;
    case MULT_EXPR:
    case RDIV_EXPR:
    case LSHIFT_EXPR:
    case NEGATE_EXPR:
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

/* Whether VALUE is a constant with all the bits of the integer TYPE set.  */
bool
has_all_bits (const formula &value, tree type)
{
  return value.as_constant ()
         && (value + 1).wrapped (TYPE_PRECISION (type)) == 0;
}

int
only_member (const std::set<int> &masks)
{
  return masks.empty () ? 0 : *masks.begin ();
}

}

tree
complex_part_type (tree type)
{
  if (cxx::is_std (type, "complex") && COMPLETE_TYPE_P (type))
    type = TREE_TYPE (first_field (type));
  return TREE_CODE (type) == COMPLEX_TYPE ? TREE_TYPE (type) : NULL_TREE;
}

const char *
merge_rule::problem (const parameter &buffer) const
{
  tree type = buffer.element;
  if (buffer.reduction == STARPU_GCC_MULTIPLY && complex_part_type (type))
    return "is a complex product, whose zeros and infinities depend on the "
           "order of its factors";
  if (sets_flags && (adds_bits || has_unseen_updates))
    return "is both assigned and accumulated";
  if (!is_extreme (buffer.reduction) || !SCALAR_FLOAT_TYPE_P (type)
      || !HONOR_NANS (type))
    return nullptr;
  if (has_unseen_updates)
    return "is updated by code whose way with NaN and zeros is not seen";
  if (takes_number.size () > 1 || takes_nan.size () > 1)
    return "is updated in several ways that differ for NaN or zeros";

  /* A NaN that comes and goes again leaves no trace in a private copy, though
     it has wiped out the earlier value.  Nor does one that replaces only NaNs,
     unless the copy starts as a NaN.  */
  bool replaces_nan = only_member (takes_number) & old_is_nan;
  int nan_taken = only_member (takes_nan);
  if (replaces_nan ? nan_taken & new_is_nan : nan_taken == both_are_nan)
    return "is replaced by a NaN that a later value may replace in turn";
  return nullptr;
}

int
merge_rule::replacements () const
{
  int taken = only_member (takes_number) | only_member (takes_nan);
  return (taken & new_is_equal ? STARPU_GCC_EQUAL_REPLACES : 0)
         | (taken & old_is_nan ? STARPU_GCC_NUMBER_REPLACES_NAN : 0)
         | (taken & new_is_nan ? STARPU_GCC_NAN_REPLACES_NUMBER : 0)
         | (taken & both_are_nan ? STARPU_GCC_NAN_REPLACES_NAN : 0)
         | (sets_flags ? STARPU_GCC_NONZERO_REPLACES : 0);
}

accumulation::accumulation (atom_table &atoms, const parameter &buffer,
                            merge_rule &rule)
    : m_atoms (atoms), m_operator (buffer.reduction),
      m_type (complex_part_type (buffer.element)), m_rule (rule)
{
  if (!m_type)
    m_type = buffer.element;
}

std::optional<flaw>
accumulation::check (const formula &value, const formula &element,
                     bool is_conditional)
{
  const atom &replaced = m_atoms[element.as_symbol ()];
  if (!has_same_values (replaced.type, m_type))
    return flaw{ "is updated as another type here", false };
  m_is_conditional = is_conditional;
  verdict found = follow (value, { replaced.operands[0] });
  return found && may_cancel (value) ? no_exact_merge : found;
}

bool
accumulation::absorbs (int64_t constant) const
{
  if (!INTEGRAL_TYPE_P (m_type))
    return false;
  switch (is_bool (m_type) ? as_logic (m_operator) : m_operator)
    {
    case STARPU_GCC_AND:
    case STARPU_GCC_MULTIPLY:
      return constant == 0;
    case STARPU_GCC_OR:
      return is_bool (m_type) ? constant == 1 : has_all_bits (constant, m_type);
    default:
      return false;
    }
}

bool
accumulation::may_cancel (const formula &value)
{
  bool found = false;
  m_atoms.visit (value, [&] (symbol name) {
    const atom &part = m_atoms[name];
    found |= part.operation == MINUS_EXPR
             && m_atoms.is_derived (part.operands[0])
             && m_atoms.is_derived (part.operands[1]);
    return part.is_derived;
  });
  return found;
}

int
accumulation::possible_relations () const
{
  return HONOR_NANS (m_type) ? new_number_relations | new_nan_relations
                             : ordered_relations;
}

/* Why VALUE is not accumulated FROM that number, where CONTEXT holds.  */
accumulation::verdict
accumulation::follow (const formula &value, const origin &from,
                      const formula &context)
{
  if (!m_atoms.is_derived (value))
    return follow_plain (value, from);
  if (!value.as_symbol ())
    return is_bool (m_type) && is_truth (m_atoms, value)
               ? follow (m_atoms.negation (value), from.negated ())
               : no_exact_merge;
  /* This is an induction: a value that a loop carries is accumulated if each
     iteration keeps it so.  */
  if (!m_seen
           .emplace (value, context, from.address, from.is_negated,
                     from.is_converted)
           .second)
    return {};
  if (m_depth > longest_chain)
    return not_followed;
  m_depth++;
  verdict found = follow_symbol (value, from, context);
  m_depth--;
  return found;
}

accumulation::verdict
accumulation::follow_symbol (const formula &value, const origin &from,
                             const formula &context)
{
  const atom &node = m_atoms[value.as_symbol ()];
  if (node.code == op::select)
    return follow_choice (value, from, context);
  if (node.code == op::carried)
    return follow_loop (value.as_symbol (), from, context);
  return node.operation == ARRAY_REF ? follow_element (node, from)
                                     : follow_operation (node, from);
}

/* The atoms of a loop's body have other values in each iteration.  So an
   address in one can be compared only with an address from before the loop. */
accumulation::verdict
accumulation::follow_loop (symbol carried, const origin &from,
                           const formula &context)
{
  const std::vector<formula> &operands = m_atoms[carried].operands;
  if (operands.empty ())
    return not_followed;
  verdict found = follow (operands[0], from, context);
  if (!found && m_atoms.rank (from.address) > carried)
    return not_followed;
  return found ? found : follow (operands[1], from, operands[2]);
}

/* VALUE does not depend on the buffer at all.  */
accumulation::verdict
accumulation::follow_plain (const formula &value, const origin &from)
{
  std::optional<int64_t> constant = value.as_constant ();
  if (constant && absorbs (from.is_negated ? !*constant : *constant))
    return {};
  if (constant && m_operator == STARPU_GCC_OR && !is_bool (m_type)
      && value.wrapped (TYPE_PRECISION (m_type)) != 0)
    {
      m_rule.sets_flags = true;
      return {};
    }
  /* As in `if (x == 0) *product = 0', which is an accumulation for numbers, but
     not for an infinity.  */
  bool is_shortcut
      = (constant || m_atoms[value.as_symbol ()].operation == REAL_CST)
        && m_is_conditional && m_operator != STARPU_GCC_ADD
        && m_operator != STARPU_GCC_XOR;
  return flaw{ overwritten.problem, !is_shortcut };
}

accumulation::verdict
accumulation::follow_element (const atom &element, const origin &from)
{
  if (from.is_negated && m_operator != STARPU_GCC_XOR)
    return other_operator;
  formula distance
      = m_atoms.expand (element.operands[0]) - m_atoms.expand (from.address);
  if (distance == 0)
    return has_same_values (element.type, m_type) ? verdict () : not_followed;
  if (distance.as_constant ())
    return flaw{ "is stored in another element here", true };
  return flaw{ "may be stored in another element here", false };
}

/* An update takes OFFERED in the relations that are TAKEN.  */
accumulation::verdict
accumulation::add_selection (const formula &offered, int taken,
                             const origin &from)
{
  if (!taken)
    return {};
  starpu_gcc_operator operation = m_operator;
  if (is_bool (m_type) && as_logic (m_operator) != STARPU_GCC_XOR)
    operation = as_logic (m_operator) == STARPU_GCC_OR ? STARPU_GCC_MAX
                                                       : STARPU_GCC_MIN;
  int better = operation == STARPU_GCC_MAX ? new_is_greater : new_is_less;
  int order = taken & (new_is_less | new_is_greater);
  int for_number = taken & new_number_relations;
  if (!is_extreme (operation) || from.is_negated
      || (for_number && order != better))
    return order == new_is_less || order == new_is_greater ? other_operator
                                                           : no_exact_merge;
  if (from.is_converted && !fits (m_atoms, offered, m_type))
    return no_exact_merge;
  if (!SCALAR_FLOAT_TYPE_P (m_type))
    return {};
  if (for_number)
    m_rule.takes_number.insert (for_number);
  if (taken & new_nan_relations)
    m_rule.takes_nan.insert (taken & new_nan_relations);
  return {};
}

accumulation::verdict
accumulation::follow_choice (const formula &value, const origin &from,
                             const formula &context)
{
  const atom &node = m_atoms[value.as_symbol ()];
  if (!m_atoms.is_derived (node.operands[0])
      && !(is_extreme (m_operator)
           && tests_for_nan (m_atoms, node.operands[0])))
    {
      m_is_conditional = true;
      verdict found = follow (node.operands[1], from, context);
      return found ? found : follow (node.operands[2], from, context);
    }

  auto selections
      = find_selections (m_atoms, value, context, possible_relations ());
  if (!selections)
    return no_exact_merge;
  m_is_conditional = true;
  for (const selection &each : *selections)
    {
      verdict found = add_selection (each.offered, each.taken, from);
      if (!found && each.kept)
        found = follow (*each.kept, from);
      if (found)
        return found;
    }
  return {};
}

/* Why the total may not be computed in NODE's type, if it may not.  */
accumulation::verdict
accumulation::check_type (const atom &node)
{
  tree type = node.type;
  if (node.code == op::both || node.code == op::is_zero
      || TREE_CODE_CLASS (node.operation) == tcc_comparison)
    return is_bool (m_type) ? verdict () : no_exact_merge;
  if (!type)
    return not_followed;
  if (holds_all_of (type, m_type))
    return {};
  /* The other operators give the same low bits in any type that has them.  */
  if (INTEGRAL_TYPE_P (type) && INTEGRAL_TYPE_P (m_type) && !is_bool (type)
      && !is_extreme (m_operator)
      && TYPE_PRECISION (type) >= TYPE_PRECISION (m_type))
    return {};
  return is_extreme (m_operator) ? no_exact_merge : other_type;
}

accumulation::verdict
accumulation::check_number_operator (const atom &node, size_t own_side,
                                     const origin &from)
{
  const formula &other = node.operands[1 - own_side];
  /* A mask may only spell out that the total wraps around.  */
  if (node.operation == BIT_AND_EXPR && !is_extreme (m_operator)
      && has_all_bits (other, m_type))
    return {};
  if (operator_of (node.operation, own_side) != m_operator)
    return other_operator;
  m_rule.adds_bits = true;
  if (!is_extreme (m_operator))
    return {};

  int taken = m_operator == STARPU_GCC_MAX ? new_is_greater : new_is_less;
  if (!SCALAR_FLOAT_TYPE_P (m_type))
    return add_selection (other, taken, from);
  /* This is fmin or fmax.  C leaves open which of two zeros or NaNs they give,
     and rounding the result is then the same as rounding the argument.  */
  m_rule.takes_number.insert ((taken | old_is_nan) & possible_relations ());
  if (HONOR_NANS (m_type))
    m_rule.takes_nan.insert (both_are_nan);
  return {};
}

/* A bool is computed with as an integer, which is then compared with 0.  */
accumulation::verdict
accumulation::check_truth_operator (const atom &node, size_t own_side,
                                    const origin &from)
{
  const formula &own = node.operands[own_side];
  const formula &other = node.operands[1 - own_side];
  bool own_is_truth = fits (m_atoms, own, boolean_type_node);
  bool are_truths = own_is_truth && fits (m_atoms, other, boolean_type_node);
  std::optional<starpu_gcc_operator> operation;
  switch (node.code == op::both ? TRUTH_ANDIF_EXPR : node.operation)
    {
    case TRUTH_ANDIF_EXPR:
      operation = STARPU_GCC_AND;
      break;
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
      operation = operator_of (node.operation, own_side);
      break;
    case MULT_EXPR:
      if (own_is_truth)
        operation = STARPU_GCC_AND;
      break;
    case PLUS_EXPR:
      /* Nothing may be added that turns 1 into 0.  */
      if (own_is_truth && fits (m_atoms, other, short_unsigned_type_node))
        operation = STARPU_GCC_OR;
      break;
    case MIN_EXPR:
    case MAX_EXPR:
      if (are_truths)
        operation = node.operation == MIN_EXPR ? STARPU_GCC_AND : STARPU_GCC_OR;
      break;
    case BIT_XOR_EXPR:
    case TRUTH_XOR_EXPR:
    case NE_EXPR:
    case EQ_EXPR:
      if (are_truths)
        operation = STARPU_GCC_XOR;
      break;
    default:
      break;
    }
  /* The opposite of `a | b' is accumulated by `&', and the other way round.  */
  if (from.is_negated && operation && operation != STARPU_GCC_XOR)
    operation = operation == STARPU_GCC_OR ? STARPU_GCC_AND : STARPU_GCC_OR;
  return operation == as_logic (m_operator) ? verdict () : no_exact_merge;
}

accumulation::verdict
accumulation::follow_operation (const atom &node, const origin &from)
{
  /* Sums are made part by part, so this is a part of some other result.  */
  if (node.operation == REALPART_EXPR || node.operation == IMAGPART_EXPR)
    return m_operator == STARPU_GCC_ADD ? other_operator : no_exact_merge;
  if (node.operation == CALL_EXPR)
    return other_operator;
  if (verdict found = check_type (node))
    return found;
  if (node.operation == CONVERT_EXPR || node.operation == FIX_TRUNC_EXPR)
    {
      /* Narrowing may turn an integer that is true into one that is false.  */
      if (is_bool (m_type) && !is_bool (node.type)
          && TYPE_PRECISION (node.type) < TYPE_PRECISION (integer_type_node))
        return no_exact_merge;
      return follow (node.operands[0], { from.address, from.is_negated, true });
    }
  if (node.code == op::is_zero)
    return follow (node.operands[0], from.negated ());
  if (node.operands.size () != 2)
    return not_followed;

  size_t own_side = m_atoms.is_derived (node.operands[0]) ? 0 : 1;
  /* Using the total twice is surely wrong only in a sum or a product.  */
  if (m_atoms.is_derived (node.operands[1 - own_side]))
    return m_operator <= STARPU_GCC_MULTIPLY && !is_bool (m_type)
               ? other_operator
               : no_exact_merge;
  verdict found = is_bool (m_type)
                      ? check_truth_operator (node, own_side, from)
                      : check_number_operator (node, own_side, from);
  return found ? found : follow (node.operands[own_side], from);
}

}

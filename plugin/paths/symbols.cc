/* What the unknowns of a traced function stand for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/symbols.h"

namespace starpu_gcc::paths
{

namespace
{

constexpr size_t most_collected_symbols = 64;

/* TYPE as a symbol records it.  */
tree
arithmetic_type (tree type)
{
  return type && (INTEGRAL_TYPE_P (type) || FLOAT_TYPE_P (type))
             ? TYPE_MAIN_VARIANT (type)
             : NULL_TREE;
}

}

bool
holds_all_of (tree to, tree from)
{
  if (TREE_CODE (to) == COMPLEX_TYPE && TREE_CODE (from) == COMPLEX_TYPE)
    return holds_all_of (TREE_TYPE (to), TREE_TYPE (from));
  if (SCALAR_FLOAT_TYPE_P (to) && SCALAR_FLOAT_TYPE_P (from))
    return TYPE_MODE (to) == TYPE_MODE (from)
           || TYPE_PRECISION (to) > TYPE_PRECISION (from);
  if (!INTEGRAL_TYPE_P (to) || !INTEGRAL_TYPE_P (from))
    return false;
  if (TREE_CODE (from) == BOOLEAN_TYPE || TREE_CODE (to) == BOOLEAN_TYPE)
    return TREE_CODE (from) == BOOLEAN_TYPE;
  return TYPE_UNSIGNED (to) == TYPE_UNSIGNED (from)
             ? TYPE_PRECISION (to) >= TYPE_PRECISION (from)
             : TYPE_UNSIGNED (from)
                   && TYPE_PRECISION (to) > TYPE_PRECISION (from);
}

formula
symbol_table::fresh (symbol_facts described)
{
  described.type = arithmetic_type (described.type);
  for (const formula &each : described.operands)
    described.is_derived |= is_derived (each);
  m_facts.push_back (std::move (described));
  return formula::of (newest ());
}

formula
symbol_table::anything (tree type)
{
  symbol_facts described{ type && POINTER_TYPE_P (type) ? symbol_kind::pointer
                                                        : symbol_kind::number };
  described.type = type;
  return fresh (described);
}

formula
symbol_table::result (symbol_kind kind, tree_code code,
                      std::vector<formula> operands, tree type)
{
  auto [place, added] = m_results.try_emplace (
      { kind, code, operands, arithmetic_type (type) });
  if (added)
    {
      symbol_facts described{ kind };
      described.code = code;
      described.type = type;
      described.operands = std::move (operands);
      place->second = fresh (std::move (described));
    }
  return place->second;
}

formula
symbol_table::not_negative (const formula &value)
{
  if (std::optional<int64_t> constant = value.as_constant ())
    return *constant >= 0;
  /* A comparison and its opposite share a symbol.  */
  if (value.terms ().front ().coefficient < 0)
    return negation (
        result (symbol_kind::truth, GE_EXPR, { formula (-1) - value }));
  return result (symbol_kind::truth, GE_EXPR, { value });
}

formula
symbol_table::is_zero (const formula &value)
{
  if (std::optional<int64_t> constant = value.as_constant ())
    return *constant == 0;
  if (is_truth (value))
    return negation (value);
  /* An allocation is taken to succeed.  */
  if (symbol_facts &only = m_facts[value.as_symbol ()]; only.is_object ())
    return 0;
  return result (
      symbol_kind::truth, EQ_EXPR,
      { value.terms ().front ().coefficient < 0 ? value.scaled (-1) : value });
}

bool
symbol_table::is_truth (const formula &value)
{
  symbol unknown = value.newest_symbol ();
  return m_facts[unknown].kind == symbol_kind::truth
         && (value.as_symbol () || negation (value).as_symbol ());
}

formula
symbol_table::both (const formula &a, const formula &b)
{
  if (a == 1 || b == 0)
    return b;
  if (b == 1 || a == 0)
    return a;
  return result (symbol_kind::truth, TRUTH_ANDIF_EXPR, { a, b });
}

formula
symbol_table::either (const formula &a, const formula &b)
{
  return result (symbol_kind::truth, TRUTH_OR_EXPR, { a, b });
}

bool
symbol_table::fits (const formula &value, tree type)
{
  if (std::optional<int64_t> constant = value.as_constant ())
    return INTEGRAL_TYPE_P (type)
           && int_fits_type_p (
               build_int_cst (long_long_integer_type_node, *constant), type);
  tree own
      = is_truth (value) ? boolean_type_node : m_facts[value.as_symbol ()].type;
  return own && holds_all_of (type, own);
}

symbol
symbol_table::base (const formula &address)
{
  symbol found = 0;
  for (const formula::term &each : address.terms ())
    if (m_facts[each.factors[0]].is_address ())
      {
        if (found || each.factors[1] || each.coefficient != 1)
          return 0;
        found = each.factors[0];
      }
  return found;
}

bool
symbol_table::is_stray (const formula &address)
{
  symbol found = base (address);
  return found ? m_facts[found].kind == symbol_kind::pointer
               : !address.as_constant ();
}

bool
symbol_table::is_derived (const formula &value)
{
  for (const formula::term &each : value.terms ())
    for (symbol factor : each.factors)
      if (m_facts[factor].is_derived)
        return true;
  return false;
}

bool
symbol_table::is_watched (const formula &value)
{
  return watched.base && (base (value) == watched.base || is_derived (value));
}

std::set<symbol>
symbol_table::reachable (const std::set<symbol> &bases)
{
  std::set<symbol> found;
  std::vector<symbol> pending (bases.begin (), bases.end ());
  bool has_stray = false;
  while (!pending.empty ())
    {
      symbol next = pending.back ();
      pending.pop_back ();
      if (!next || !found.insert (next).second)
        continue;
      if (auto held = watched.targets.find (next);
          held != watched.targets.end ())
        pending.insert (pending.end (), held->second.begin (),
                        held->second.end ());
      if (m_facts[next].kind == symbol_kind::pointer
          && !std::exchange (has_stray, true))
        pending.insert (pending.end (), watched.adrift.begin (),
                        watched.adrift.end ());
    }
  return found;
}

bool
symbol_table::lead_to_watched (const std::set<symbol> &bases)
{
  std::set<symbol> found = reachable (bases);
  return std::any_of (found.begin (), found.end (), [&] (symbol each) {
    return each == watched.base || watched.holders.count (each)
           || m_facts[each].is_derived;
  });
}

formula
symbol_table::choice (const formula &truth, const formula &if_true,
                      const formula &if_false)
{
  symbol_facts described{ base (if_true) || base (if_false)
                              ? symbol_kind::pointer
                              : symbol_kind::number };
  described.is_derived = true;
  described.code = COND_EXPR;
  described.operands = { truth, if_true, if_false };
  formula chosen = fresh (described);
  if (described.is_address ())
    watched.targets[chosen.as_symbol ()] = { base (if_true), base (if_false) };
  return chosen;
}

bool
symbol_table::tests_for_nan (const formula &holds)
{
  const symbol_facts &test = m_facts[holds.newest_symbol ()];
  if (test.code == TRUTH_ANDIF_EXPR || test.code == TRUTH_OR_EXPR)
    return tests_for_nan (test.operands[0]) || tests_for_nan (test.operands[1]);
  return test.code == UNORDERED_EXPR && test.operands[0] == test.operands[1];
}

void
symbol_table::add_facts (const formula &holds, facts &known)
{
  const symbol_facts &test = m_facts[holds.newest_symbol ()];
  bool affirmed = holds.as_symbol ();
  if (test.code == GE_EXPR && test.operands.size () == 1)
    known.push_back (affirmed ? test.operands[0]
                              : formula (-1) - test.operands[0]);
  else if (test.code == EQ_EXPR && test.operands.size () == 1 && affirmed)
    {
      known.push_back (test.operands[0]);
      known.push_back (test.operands[0].scaled (-1));
    }
}

void
symbol_table::add_quotient_facts (const formula &value, facts &known)
{
  for (const formula::term &each : value.terms ())
    if (const symbol_facts &quotient = m_facts[each.factors[0]];
        quotient.code == TRUNC_DIV_EXPR
        && quotient.operands[1].as_constant () > 1
        && proves (known, quotient.operands[0] - 1))
      {
        formula result = formula::of (each.factors[0]);
        known.push_back (result);
        known.push_back (quotient.operands[0] - 1 - result);
      }
}

std::set<symbol>
symbol_table::sources (const std::vector<formula> &values)
{
  std::set<symbol> found;
  for (const formula &each : values)
    collect (each, found);
  return found;
}

void
symbol_table::collect (const formula &value, std::set<symbol> &found)
{
  for (const formula::term &each : value.terms ())
    for (symbol factor : each.factors)
      if (factor && found.size () < most_collected_symbols
          && found.insert (factor).second && m_facts[factor].code != MEM_REF)
        for (const formula &operand : m_facts[factor].operands)
          collect (operand, found);
}

}

/* What the unknowns of a traced function stand for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/symbols.h"

namespace starpu_gcc::paths
{

namespace
{

constexpr size_t most_collected_symbols = 64;
/* A constant this large may be a negative one in a narrow unsigned type.  */
constexpr int64_t least_wrapped_constant = 128;

bool
is_integer_test (const symbol_facts &test)
{
  return (test.code == GE_EXPR || test.code == EQ_EXPR)
         && test.operands.size () == 1;
}

}

formula
symbol_table::fresh (symbol_facts described)
{
  m_facts.push_back (std::move (described));
  return formula::of (newest ());
}

formula
symbol_table::anything (tree type)
{
  return fresh ({ type && POINTER_TYPE_P (type) ? symbol_kind::pointer
                                                : symbol_kind::number });
}

formula
symbol_table::result (symbol_kind kind, tree_code code,
                      std::vector<formula> operands)
{
  auto [place, added] = m_results.try_emplace ({ kind, code, operands });
  if (added)
    {
      symbol_facts described{ kind };
      described.code = code;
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

bool
symbol_table::is_constant (const formula &value)
{
  return value.as_constant ()
         || TREE_CODE_CLASS (m_facts[value.as_symbol ()].code) == tcc_constant;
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

const derivation *
symbol_table::derivation_of (const formula &value)
{
  const std::optional<derivation> &found = m_facts[value.as_symbol ()].derived;
  return found ? &*found : nullptr;
}

std::optional<derivation>
symbol_table::ordering_in (const formula &holds)
{
  const symbol_facts &test = m_facts[holds.newest_symbol ()];
  if (test.code != EQ_EXPR || test.operands.size () != 1)
    return {};
  const derivation *tested = derivation_of (test.operands[0]);
  if (!tested || !tested->compared)
    return {};
  derivation found = *tested;
  if (holds.as_symbol ())
    found.compared->element_is_less = !found.compared->element_is_less;
  return found;
}

bool
symbol_table::is_followed (const formula &holds, const facts &sizes)
{
  std::set<symbol> given = sources (sizes);
  std::set<symbol> mentioned = sources ({ holds });
  return std::all_of (mentioned.begin (), mentioned.end (), [&] (symbol one) {
    const symbol_facts &part = m_facts[one];
    return part.decl || part.code == MEM_REF || part.code == TRUTH_ANDIF_EXPR
           || is_integer_test (part) || given.count (one);
  });
}

bool
symbol_table::may_wrap (const formula &holds, const facts &sizes)
{
  std::set<symbol> mentioned = sources ({ holds });
  return std::any_of (mentioned.begin (), mentioned.end (), [&] (symbol one) {
    const symbol_facts &part = m_facts[one];
    if (!is_integer_test (part))
      return false;
    int64_t constant = part.operands[0].constant_term ();
    return constant <= -least_wrapped_constant
           || constant >= least_wrapped_constant
           || !std::all_of (
               part.unsigned_sides.begin (), part.unsigned_sides.end (),
               [&] (const formula &side) { return proves (sizes, side); });
  });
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

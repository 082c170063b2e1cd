/* The table of atoms, and walking and rewriting values.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/atoms.h"

namespace starpu_gcc::footprints
{

namespace
{

bool
is_operation (op code)
{
  return code >= op::load;
}

/* Saturating arithmetic on intervals, in which an unbounded end stays
   unbounded.  */

int64_t
saturated (__int128 value)
{
  return static_cast<int64_t> (
      std::clamp<__int128> (value, INT64_MIN, INT64_MAX));
}

interval
sum (interval a, interval b)
{
  return { a.least == INT64_MIN || b.least == INT64_MIN
               ? INT64_MIN
               : saturated (static_cast<__int128> (a.least) + b.least),
           a.most == INT64_MAX || b.most == INT64_MAX
               ? INT64_MAX
               : saturated (static_cast<__int128> (a.most) + b.most) };
}

interval
product (interval a, interval b)
{
  interval result = { INT64_MAX, INT64_MIN };
  for (int64_t x : { a.least, a.most })
    for (int64_t y : { b.least, b.most })
      {
        /* Doubling takes a missing end past the other limit too.  */
        bool is_missing = x == INT64_MIN || x == INT64_MAX || y == INT64_MIN
                          || y == INT64_MAX;
        int64_t corner
            = saturated (saturated (static_cast<__int128> (x) * y)
                         * static_cast<__int128> (is_missing ? 2 : 1));
        result = { std::min (result.least, corner),
                   std::max (result.most, corner) };
      }
  return result;
}

}

interval
range_of (int bits, bool is_unsigned)
{
  if (bits >= 64)
    return {};
  int64_t count = int64_t{ 1 } << (bits - !is_unsigned);
  return { is_unsigned ? 0 : -count, count - 1 };
}

formula
formula_of (const formula::term &part)
{
  formula result = part.coefficient;
  for (symbol factor : part.factors)
    if (factor)
      result = *result.times (formula::of (factor));
  return result;
}

formula
extract (formula &value, symbol factor)
{
  formula quotient;
  formula rest;
  for (formula::term each : value.terms ())
    if (auto *found
        = std::find (each.factors.begin (), each.factors.end (), factor);
        found == each.factors.end ())
      rest = rest + formula_of (each);
    else
      {
        *found = 0;
        quotient = quotient + formula_of (each);
      }
  value = rest;
  return quotient;
}

atom_table::atom_table () : m_atoms (oldest_rank + 1, atom{ op::unknown }) {}

symbol
atom_table::add (atom leaf)
{
  auto name = static_cast<symbol> (m_atoms.size ());
  if (leaf.code >= op::counter && !is_operation (leaf.code) && !leaf.rank)
    leaf.rank = name;
  m_atoms.push_back (std::move (leaf));
  return name;
}

formula
atom_table::unknown (interval range)
{
  atom leaf{ op::unknown };
  leaf.range = range;
  return formula::of (add (leaf));
}

formula
atom_table::wild_pointer ()
{
  atom leaf{ op::choice };
  leaf.is_pointer = true;
  return formula::of (add (leaf));
}

formula
atom_table::make (atom described)
{
  if (std::optional<formula> simpler = simplify (described))
    return *simpler;
  auto [place, is_new] = m_operations.try_emplace (
      { described.code, described.operands, described.bits,
        described.is_unsigned, described.is_pointer, described.detail });
  if (is_new)
    {
      described.rank = described.depth = 0;
      for (const formula &each : described.operands)
        for (const formula::term &part : each.terms ())
          for (symbol factor : part.factors)
            {
              described.rank = std::max (described.rank, m_atoms[factor].rank);
              described.is_derived |= m_atoms[factor].is_derived;
              described.depth
                  = std::max (described.depth, m_atoms[factor].depth + 1);
            }
      if (described.code != op::exact)
        described.range = range_of_operation (described);
      /* Whatever walks a value recurses this deep.  */
      const int deepest = described.is_derived ? 2000 : 60;
      bool is_derived = described.is_derived;
      if (described.depth > deepest && described.is_pointer)
        place->second = wild_pointer ().as_symbol ();
      else if (described.depth > deepest)
        place->second = unknown (described.range).as_symbol ();
      else
        place->second = add (std::move (described));
      m_atoms[place->second].is_derived = is_derived;
    }
  return formula::of (place->second);
}

formula
atom_table::times (const formula &a, const formula &b)
{
  if (std::optional<int64_t> factor = b.as_constant ())
    return a.scaled (*factor);
  if (std::optional<int64_t> factor = a.as_constant ())
    return b.scaled (*factor);
  /* In `i * (n + 2)', the older factor is a stride.  */
  auto grouped = [this] (const formula &stride, const formula &other) {
    return rank (stride) < rank (other) ? make (op::group, { stride }) : stride;
  };
  std::optional<formula> result = grouped (a, b).times (grouped (b, a));
  return result ? *result : make (op::product, { a, b });
}

formula
atom_table::wrap (const formula &value, int bits, bool is_unsigned)
{
  if (bits >= 64)
    return value;
  return make ({ op::wrap, { value }, bits, is_unsigned });
}

formula
atom_table::unwrap (const formula &value, int bits)
{
  return substitute (value, [&] (symbol name) {
    const atom &each = m_atoms[name];
    if (each.code == op::wrap && each.bits >= bits)
      return unwrap (each.operands[0], bits);
    if (each.code == op::select && each.depth < 12)
      return make (op::select,
                   { each.operands[0], unwrap (each.operands[1], bits),
                     unwrap (each.operands[2], bits) });
    return formula::of (name);
  });
}

formula
atom_table::negation (const formula &truth)
{
  if (const atom &tested = m_atoms[truth.as_symbol ()];
      tested.code == op::is_natural)
    return at_least (-1, tested.operands[0]);
  return formula (1) - truth;
}

bool
atom_table::is_derived (const formula &value) const
{
  for (const formula::term &each : value.terms ())
    for (symbol factor : each.factors)
      if (m_atoms[factor].is_derived)
        return true;
  return false;
}

symbol
atom_table::rank (const formula &value)
{
  symbol newest = 0;
  for (const formula::term &each : value.terms ())
    for (symbol factor : each.factors)
      newest = std::max (newest, m_atoms[factor].rank);
  return newest;
}

interval
atom_table::range (const formula &value)
{
  interval total = { 0, 0 };
  for (const formula::term &each : value.terms ())
    {
      interval part = { each.coefficient, each.coefficient };
      for (symbol factor : each.factors)
        if (factor)
          part = product (part, m_atoms[factor].range);
      total = sum (total, part);
    }
  return total;
}

symbol
atom_table::base (const formula &value)
{
  symbol found = 0;
  for (const formula::term &each : value.terms ())
    if (symbol factor = each.factors[0];
        m_atoms[factor].is_pointer && !each.factors[1] && each.coefficient == 1)
      {
        if (found)
          return 0;
        found = factor;
      }
  return found;
}

symbol
atom_table::root (const formula &value)
{
  symbol found = base (value);
  return m_atoms[found].code == op::array ? root (m_atoms[found].operands[0])
                                          : found;
}

formula
atom_table::substitute (const formula &value,
                        const std::function<formula (symbol)> &replace)
{
  formula total;
  for (const formula::term &each : value.terms ())
    {
      formula part = each.coefficient;
      for (symbol factor : each.factors)
        if (factor)
          part = times (part, replace (factor));
      total = total + part;
    }
  return total;
}

formula
atom_table::rebuild (symbol name,
                     const std::function<formula (const formula &)> &replace)
{
  if (!is_operation (m_atoms[name].code))
    return formula::of (name);
  std::vector<formula> operands = m_atoms[name].operands;
  std::transform (operands.begin (), operands.end (), operands.begin (),
                  replace);
  if (operands == m_atoms[name].operands)
    return formula::of (name);
  atom changed = m_atoms[name];
  changed.operands = std::move (operands);
  return make (std::move (changed));
}

formula
atom_table::expand (const formula &value, symbol first)
{
  std::unordered_map<symbol, formula> done;
  std::function<formula (const formula &)> expand_value
      = [&] (const formula &each) {
          return substitute (each, [&] (symbol name) {
            if (m_atoms[name].rank < std::max (first, 1))
              return formula::of (name);
            if (auto found = done.find (name); found != done.end ())
              return found->second;
            formula result = m_atoms[name].definition
                                 ? expand_value (*m_atoms[name].definition)
                                 : rebuild (name, expand_value);
            return done[name] = result;
          });
        };
  return expand_value (value);
}

formula
atom_table::flatten (const formula &value)
{
  symbol found = base (value);
  return m_atoms[found].code == op::array ? flatten (
             value - formula::of (found) + m_atoms[found].operands[0])
                                          : value;
}

void
atom_table::visit (const formula &value,
                   const std::function<bool (symbol)> &visitor)
{
  std::unordered_set<symbol> seen = { 0 };
  for (std::vector<formula> left = { value }; !left.empty ();)
    {
      formula next = std::move (left.back ());
      left.pop_back ();
      for (const formula::term &each : next.terms ())
        for (symbol factor : each.factors)
          if (seen.insert (factor).second && visitor (factor))
            left.insert (left.end (), m_atoms[factor].operands.begin (),
                         m_atoms[factor].operands.end ());
    }
}

}

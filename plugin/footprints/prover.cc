/* Proving inequalities about values, with isl.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/prover.h"
#include "kernels/statements.h"
#include "kernels/solver.h"

namespace starpu_gcc::footprints
{

std::string
prover::text_of (const formula &value)
{
  std::string text = "(0";
  for (const formula::term &each : value.terms ())
    text += (each.coefficient < 0 ? "-" : "+")
            + std::to_string (absu_hwi (each.coefficient))
            + (each.factors[0] ? variable_for (each.factors) : "");
  return text + ")";
}

std::string
prover::variable_for (const formula::product &factors)
{
  auto [place, is_new]
      = m_variables.try_emplace (factors, "x" + std::to_string (m_count));
  std::string self = place->second;
  m_count += is_new;
  if (is_new && !factors[1])
    define (factors[0], self);
  else if (is_new && !factors[2])
    define_product (factors, self);
  return self;
}

std::string
prover::condition (const formula &truth)
{
  bool holds = truth.as_symbol () != 0;
  atom test = m_atoms[holds ? truth.as_symbol ()
                            : (formula (1) - truth).as_symbol ()];
  auto operand = [&] (int index) { return text_of (test.operands[index]); };
  std::string text;
  if (test.code == op::is_natural)
    text = operand (0) + ">=0";
  else if (test.code == op::is_zero)
    text = operand (0) + "=0";
  else if (test.code == op::both)
    text
        = condition (test.operands[0]) + " and " + condition (test.operands[1]);
  else if (test.code == op::is_below)
    {
      std::string a = operand (0);
      std::string b = operand (1);
      for (const std::string &part : { "0<=" + a, "<" + b, " or " + a, "<" + b,
                                       "<0 or " + b, "<0<=" + a })
        text += part;
    }
  else
    return "(" + text_of (truth) + ">=1)";
  return (holds ? "(" : "(not (") + text + (holds ? ")" : "))");
}

/* SELF is the product of two FACTORS.  That is linear for each of the first few
   values of a counter, as in a loop over quadrants.  */
void
prover::define_product (const formula::product &factors,
                        const std::string &self)
{
  for (size_t i : { 0, 1 })
    if (const atom &counter = m_atoms[factors[i]];
        counter.code == op::counter && counter.range.least == 0
        && counter.highs.size () == 1
        && m_atoms.range (counter.highs[0]).most <= 2)
      {
        std::string count = variable_for ({ factors[i] });
        std::string other = variable_for ({ factors[1 - i] });
        for (const std::string &part :
             { " and (" + count, "=0 and " + self, "=0 or " + count,
               "=1 and " + self, "=" + other, " or " + count })
          m_facts += part;
        m_facts += ">1)";
        return;
      }
}

/* Add what is known of the atom NAME, whose variable is SELF.  */
void
prover::define (symbol name, const std::string &self)
{
  atom described = m_atoms[name];
  auto add
      = [this] (const std::string &fact) { m_facts += " and (" + fact + ")"; };
  auto operand
      = [&] (size_t index) { return text_of (described.operands[index]); };
  int64_t divisor = described.operands.size () == 2
                        ? described.operands[1].as_constant ().value_or (0)
                        : 0;
  if (described.code == op::shift_right)
    divisor = divisor > 0 && divisor < 32 ? int64_t{ 1 } << divisor : 0;
  std::string times = std::to_string (divisor);

  /* A type's own limits would only slow isl down.  */
  constexpr int64_t widest = int64_t{ 1 } << 24;
  if (described.range.least > -widest)
    add (self + ">=" + std::to_string (described.range.least));
  if (described.range.most < widest)
    add (self + "<=" + std::to_string (described.range.most));

  switch (described.code)
    {
    case op::counter:
    case op::unknown:
    case op::drift:
      for (const formula &each : described.lows)
        add (self + ">=" + text_of (m_atoms.expand (each)));
      for (const formula &each : described.highs)
        add (self + "<=" + text_of (m_atoms.expand (each)));
      if (described.code == op::drift && described.detail > 1)
        add (self + "=" + std::to_string (described.detail) + "x"
             + std::to_string (m_count++));
      return;
    case op::array:
    case op::group:
      return add (self + "=" + operand (0));
    case op::provided:
      return add (self + "=" + operand (0) + " or " + operand (1) + "<0");
    case op::natural:
      return add (self + "=" + operand (0) + " or " + operand (0) + "<0");
    case op::wrap:
      {
        std::string value = operand (0);
        return add (self + "=" + value + " or " + value + "<"
                    + std::to_string (described.range.least) + " or " + value
                    + ">" + std::to_string (described.range.most));
      }
    case op::is_natural:
    case op::is_zero:
    case op::is_below:
    case op::both:
      {
        std::string test = condition (formula::of (name));
        return add (self + "=1 and " + test + " or " + self + "=0 and not "
                    + test);
      }
    case op::select:
      {
        std::string test = condition (described.operands[0]);
        return add (self + "=" + operand (1) + " and " + test + " or " + self
                    + "=" + operand (2) + " and not " + test);
      }
    case op::minimum:
    case op::maximum:
      return add (self + (described.code == op::minimum ? "=min(" : "=max(")
                  + operand (0) + "," + operand (1) + ")");
    case op::floor_quotient:
    case op::shift_right:
      if (divisor > 0)
        add ("0<=" + operand (0) + "-" + times + self + "<" + times);
      return;
    case op::quotient:
      if (std::string rest = operand (0) + "-" + times + self; divisor > 0)
        add (operand (0) + ">=0 and 0<=" + rest + "<" + times + " or "
             + operand (0) + "<0 and -" + times + "<" + rest + "<=0");
      return;
    case op::remainder:
      /* A random pivot is chosen so.  */
      return add (operand (0) + "<0 or " + operand (1) + "<=0 or 0<=" + self
                  + "<" + operand (1) + " and " + self + "<=" + operand (0));
    case op::bit_and:
      return add (operand (0) + "<0 or 0<=" + self + "<=" + operand (0));
    default:
      return;
    }
}

/* Add to SYMBOLS the atoms that defining VALUE brings in.  A load is only an
   unknown here, so its address is left out.  */
void
prover::add_symbols (const formula &value, std::set<symbol> &symbols)
{
  m_atoms.visit (value, [&] (symbol name) {
    if (!symbols.insert (name).second)
      return false;
    atom each = m_atoms[name];
    for (const std::vector<formula> *limits : { &each.lows, &each.highs })
      for (const formula &limit : *limits)
        add_symbols (m_atoms.expand (limit), symbols);
    return each.code != op::load;
  });
}

/* Add the truths that bear on SYMBOLS, directly or through each other, to the
   facts.  The others are tests of unrelated data, and each alternative in them
   would double isl's work.  */
void
prover::state_truths_about (std::set<symbol> symbols)
{
  std::vector<std::set<symbol>> used (m_truths.size ());
  for (size_t i = 0; i < used.size (); i++)
    add_symbols (m_truths[i], used[i]);
  std::vector<bool> is_relevant (used.size ());
  for (bool has_grown = true; std::exchange (has_grown, false);)
    for (size_t i = 0; i < used.size (); i++)
      if (!is_relevant[i]
          && (used[i].empty ()
              || std::any_of (
                  used[i].begin (), used[i].end (),
                  [&] (symbol each) { return symbols.count (each) != 0; })))
        {
          symbols.insert (used[i].begin (), used[i].end ());
          is_relevant[i] = has_grown = true;
        }
  for (size_t i = 0; i < used.size (); i++)
    if (is_relevant[i])
      {
        std::string text = condition (m_truths[i]);
        m_facts += " and " + text;
      }
}

std::vector<bool>
prover::proves_each (const std::vector<formula> &values) const
{
  prover question = *this;
  std::vector<bool> proved;
  std::vector<std::string> failures;
  std::set<symbol> symbols;
  for (const formula &each : values)
    question.add_symbols (m_atoms.expand (each), symbols);
  question.state_truths_about (symbols);
  for (const formula &each : values)
    {
      formula value = m_atoms.expand (each);
      proved.push_back (m_atoms.range (value).least >= 0);
      if (!proved.back ())
        failures.push_back (question.text_of (value) + "<0");
    }
  try
    {
      std::vector<bool> may_fail = ir::are_satisfiable (
          { question.m_count, question.m_facts }, failures);
      for (size_t i = 0, asked = 0; i < proved.size (); i++)
        proved[i] = proved[i] || !may_fail[asked++];
    }
  /* What isl cannot tell is not proved.  */
  catch (const ir::over_budget &)
    {
    }
  catch (const ir::refusal &)
    {
    }
  return proved;
}

}

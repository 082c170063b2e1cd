/* What is known of the integers at some executions of accesses.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/constraints.h"

#include "kernels/intervals.h"

#include <algorithm>

namespace starpu_gcc::ir
{

namespace
{

using std::to_string;

constexpr int no_instance = -1;
/* Each more can multiply isl's work.  */
constexpr int quotient_limit = 6;
constexpr int64_t large_coefficient = 4096;

bool
is_known_at_call (expr e)
{
  return !contains (e, [] (expr part) {
    return is_in_buffer (part) || part->is_late
           || (part.is (op::variable) && part->where != storage::parameter);
  });
}

bool
is_counter (expr e)
{
  return e.is (op::variable) && e->where == storage::counter;
}

/* Whether the counters and what VARYING leaves alone determine E.  */
bool
follows_counters (expr e, const effects &varying)
{
  return !varying.changes (rewrite (e, [] (expr part) {
    return is_counter (part) ? constant (part->type, 1) : expr ();
  }));
}

/* P with `a / b * b + a % b' as `a'.  */
polynomial
without_remainders (polynomial p)
{
  for (const auto &[factors, coefficient] : std::vector (p.terms ()))
    if (factors.size () == 1 && factors[0].is (op::remainder))
      {
        expr rest = factors[0];
        expr quotient = rest[0] / rest[1];
        if (p.any_atom ([=] (expr atom) { return atom == quotient; }))
          p = p
              + polynomial (coefficient)
                    * (exactly (rest[0])
                       - exactly (rest[1]) * exactly (quotient)
                       - exactly (rest));
      }
  return p;
}

/* The condition that NAME is outside the range of TYPE.  */
std::string
outside (const std::string &name, type_ref type)
{
  if (type->size == 8)
    return type->is_signed ? "false" : name + "<0";
  int64_t count = int64_t{ 1 } << (8 * type->size);
  int64_t lowest = type->is_signed ? -count / 2 : 0;
  return "(" + name + "<" + to_string (lowest) + " or " + name
         + ">=" + to_string (lowest + count) + ")";
}

/* The condition that UNSAFE, which is about the integers KEPT, does not hold.
   It is given twice: in isl's notation, and as an expression in their
   VALUES.  */
std::pair<std::string, expr>
avoid (const shadow &unsafe, const std::vector<size_t> &kept,
       const std::vector<expr> &values)
{
  std::string text = "true";
  expr condition = truth_value (true);
  for (const std::vector<inequality> &alternative : unsafe)
    {
      std::string escapes = "false";
      expr escape = truth_value (false);
      for (const inequality &each : alternative)
        {
          std::string sum = to_string (each.constant);
          expr value = number (each.constant);
          for (size_t i = 0; i < kept.size (); i++)
            {
              sum += "+" + to_string (each.coefficients[i]) + "*x"
                     + to_string (kept[i]);
              value = value + values[kept[i]] * number (each.coefficients[i]);
            }
          escapes += " or " + sum + "<0";
          escape = either (escape, less (value, number (0)));
        }
      text += " and (" + escapes + ")";
      condition = both (condition, escape);
    }
  return { text, condition };
}

}

void
assumptions::add (expr condition)
{
  if (condition.is (op::logical_and))
    {
      add (condition[0]);
      add (condition[1]);
      return;
    }
  expr &all = is_known_at_call (condition) ? at_call : at_loop;
  expr each = all;
  while (each.is (op::logical_and) && each[1] != condition)
    each = each[0];
  if (!each.is (op::logical_and) && each != condition)
    all = both (all, condition);
}

void
assumptions::add (const assumptions &other)
{
  add (other.at_call);
  add (other.at_loop);
}

constraint_system::constraint_system (const effects &varying,
                                      const frames &around)
    : m_varying (varying), m_around (around)
{
  for (const frame &each : around)
    add_frame (each, { no_instance, 0 });
  m_exact = true;
}

int
constraint_system::add_instance (const frames &path)
{
  int instance = static_cast<int> (m_paths.size ());
  m_paths.emplace_back ();
  for (const frame &each : path)
    {
      add_frame (each, { instance, m_paths.back ().size () });
      m_paths.back ().push_back (each);
    }
  return instance;
}

int
constraint_system::add_instance (const access &made)
{
  int instance = add_instance (made.path);
  if (!is_constant (made.guard, 1))
    require (
        condition_text (made.guard, true, { instance, made.path.size () }));
  return instance;
}

polynomial
constraint_system::index_of (expr element, int instance)
{
  point where{ instance, m_paths[instance].size () };
  /* People do run past the end of a row, but not with a subscript that we could
     not check.  */
  for (size_t i = 2; i < element->operands.size (); i += 2)
    if (!follows_counters (element[i], m_varying))
      {
        std::string subscript = text (exactly (element[i]), instance);
        require ("0<=" + subscript + "<"
                 + text (exactly (element[i + 1]), instance));
      }
  return without_remainders (assumed_value (element[1], where));
}

std::string
constraint_system::text (const polynomial &p, int instance)
{
  return text_at (p, { instance, m_paths[instance].size () });
}

void
constraint_system::require (const std::string &condition)
{
  if (condition != "true")
    m_text += " and (" + condition + ")";
}

bool
constraint_system::can_be (const std::string &condition) const
{
  return is_satisfiable (
      { m_dimensions.size (), m_text + " and (" + condition + ")" });
}

constraint_system::mark
constraint_system::begin_instances ()
{
  m_exact = true;
  return { m_dimensions.size (), m_text.size () };
}

std::string
constraint_system::take_instances (mark start)
{
  std::string added = "true" + m_text.substr (start.length);
  m_text.resize (start.length);
  /* isl does not let an inner name hide an outer one.  */
  std::string names;
  for (size_t i = start.dimensions; i < m_dimensions.size (); i++)
    if (!m_dimensions[i])
      {
        std::string name = "x" + to_string (i);
        for (size_t at = 0; (at = added.find (name, at)) != std::string::npos;
             at++)
          if (!isdigit (added[at + name.size ()]))
            added[at] = 'y';
        names += (names.empty () ? "y" : ",y") + to_string (i);
      }
  if (!m_exact)
    return "false";
  return names.empty () ? added : "exists (" + names + ":" + added + ")";
}

std::optional<assumptions>
constraint_system::rule_out (const std::string &violation) const
{
  if (m_unbounded > 0)
    return {};
  std::vector<std::string> violations = m_violations;
  if (can_be (violation))
    violations.push_back (m_text + " and (" + violation + ")");
  if (violations.empty ())
    return m_assumed;

  /* A check at the call is better, as it can send the call to the CPU.  */
  for (bool at_call : { true, false })
    {
      std::vector<size_t> kept;
      for (size_t i = 0; i < m_dimensions.size (); i++)
        if (m_dimensions[i] && (!at_call || is_known_at_call (m_dimensions[i])))
          kept.push_back (i);
      shadow unsafe;
      for (const std::string &each : violations)
        for (auto &alternative : project ({ m_dimensions.size (), each }, kept))
          unsafe.push_back (std::move (alternative));
      auto [safe, condition] = avoid (unsafe, kept, m_dimensions);
      if (can_be (safe))
        {
          assumptions result = m_assumed;
          result.add (condition);
          return result;
        }
    }
  return {};
}

bool
constraint_system::varies (const monomial &factors) const
{
  return std::any_of (factors.begin (), factors.end (),
                      [this] (expr each) { return m_varying.changes (each); });
}

std::string
constraint_system::new_dimension (expr invariant_value)
{
  m_dimensions.push_back (invariant_value);
  return "x" + to_string (m_dimensions.size () - 1);
}

std::string
constraint_system::text_at (const polynomial &p, point where)
{
  /* The budget counts isl's steps, but each step is slow on a knapsack problem.
     So give up on a sum with many large odd coefficients.  */
  if (std::count_if (p.terms ().begin (), p.terms ().end (),
                     [] (const auto &term) {
                       return !term.factors.empty ()
                              && term.coefficient > large_coefficient
                              && term.coefficient % 2;
                     })
      > 3)
    throw over_budget ();
  std::string sum;
  for (const auto &[factors, coefficient] : p.terms ())
    {
      sum += (sum.empty () || coefficient < 0 ? "" : "+")
             + to_string (coefficient);
      if (!factors.empty ())
        sum += "*" + dimension (factors, where);
    }
  return "(" + (sum.empty () ? "0" : sum) + ")";
}

std::string
constraint_system::dimension (const monomial &factors, point where)
{
  expr value = polynomial (1, factors).value ();
  bool varying = varies (factors);
  point key = !varying                              ? point (no_instance, 0)
              : follows_counters (value, m_varying) ? point (where.first, 0)
                                                    : where;
  auto [found, added]
      = m_numbers.try_emplace ({ factors, key }, m_dimensions.size ());
  if (!added)
    return "x" + to_string (found->second);

  std::string name = new_dimension (varying ? expr () : value);
  if (factors.size () == 1)
    define (name, factors[0], where);
  m_exact &= !varying || (factors.size () == 1 && is_counter (factors[0]));
  return name;
}

/* Say what can be said of ATOM, which is called NAME.  */
void
constraint_system::define (const std::string &name, expr atom, point where)
{
  type_ref type = atom->type;
  if (type->size < 8 && !is_counter (atom))
    require ("not "
             + outside (name, type->is_boolean || is_condition (atom)
                                  ? integer_of (1, false)
                                  : type));
  else if (atom->non_negative && !is_counter (atom))
    require (name + ">=0");
  else if (!type->is_signed && atom.is (op::variable)
           && atom->where == storage::parameter)
    {
      require (name + ">=0");
      m_assumed.add (negation (less (wide (atom), number (0))));
    }

  if (atom.is (op::divide) || atom.is (op::remainder)
      || atom.is (op::shift_right) || atom.is (op::bit_and))
    return define_quotient (name, atom, where);
  if (!atom.is (op::minimum) && !atom.is (op::maximum) && !atom.is (op::select))
    return;

  size_t first = atom.is (op::select);
  std::optional<std::string> a = proved_value (atom[first], where);
  std::optional<std::string> b = proved_value (atom[first + 1], where);
  if (!a || !b)
    return;
  bool was_exact = m_exact;
  std::string takes_a = *a + (atom.is (op::minimum) ? "<=" : ">=") + *b;
  std::string takes_b = "not (" + takes_a + ")";
  if (atom.is (op::select))
    {
      takes_a = condition_text (atom[0], true, where);
      takes_b = condition_text (atom[0], false, where);
    }
  m_exact = was_exact;
  require ("(" + takes_a + " and " + name + "=" + *a + ") or (" + takes_b
           + " and " + name + "=" + *b + ")");
}

/* Likewise for a quotient or a remainder, or a shift or a mask that is one.  */
void
constraint_system::define_quotient (const std::string &name, expr atom,
                                    point where)
{
  if (!atom[1].is (op::constant) || atom[1]->value < 0
      || atom[1]->value > (atom.is (op::shift_right) ? 30 : INT32_MAX))
    return;
  int64_t divisor = atom.is (op::shift_right) ? int64_t{ 1 } << atom[1]->value
                    : atom.is (op::bit_and)   ? atom[1]->value + 1
                                              : atom[1]->value;
  if (divisor == 0)
    return;
  bool is_rest = atom.is (op::remainder) || atom.is (op::bit_and);
  bool truncates = atom->type->is_signed
                   && (atom.is (op::divide) || atom.is (op::remainder));
  std::string size = to_string (divisor);
  if (is_rest)
    require ((truncates ? "-" + size + "<" : "0<=") + name + "<" + size);

  std::optional<std::string> dividend = proved_value (atom[0], where);
  if (!dividend || ++m_quotients > quotient_limit
      || (atom.is (op::bit_and) && (divisor & (divisor - 1))))
    return;
  std::string quotient = is_rest ? new_dimension ({}) : name;
  std::string rest = *dividend + "-" + size + "*" + quotient;
  if (is_rest)
    require (name + "=" + rest);
  std::string floors = "0<=" + rest + "<" + size;
  require (!truncates
               ? floors
               : "(" + *dividend + ">=0 and " + floors + ") or (" + *dividend
                     + "<0 and -" + size + "<" + rest + "<=0)");
}

/* The integer E, if nothing in it can wrap around here.  */
std::optional<std::string>
constraint_system::proved_value (expr e, point where)
{
  if (!e->type->is_integer ())
    return {};
  std::vector<range_condition> conditions;
  polynomial value = exactly (e, &conditions);
  if (e->type == integer_of (8, false))
    conditions.push_back ({ value, e->type });
  for (const range_condition &each : conditions)
    if (std::string part = text_at (each.value, where);
        can_be (outside (part, each.type)))
      return {};
  return text_at (value, where);
}

/* The integer E, on the assumption that nothing in it wraps around.  */
polynomial
constraint_system::assumed_value (expr e, point where)
{
  std::vector<range_condition> conditions;
  polynomial value = exactly (e, &conditions);
  for (const range_condition &each : conditions)
    {
      if (each.value.degree () <= 1 || !m_varying.changes (each.value.value ()))
        {
          std::string violation
              = outside (text_at (each.value, where), each.type);
          if (can_be (violation))
            m_violations.push_back (m_text + " and " + violation);
          continue;
        }

      /* isl knows nothing of a product.  One that is negative here is far out
         of bounds once it has wrapped around.  */
      frames path = m_around;
      path.insert (path.end (), m_paths[where.first].begin (),
                   m_paths[where.first].end ());
      if (std::optional<interval> range
          = bounds (each.value.value (), loops_in (path), m_varying))
        m_assumed.add (both (less (number (INT32_MIN), range->low),
                             less (range->high, number (INT32_MAX))));
      else if (!follows_counters (e, m_varying))
        return exactly (e);
      else
        m_unbounded++;
    }
  return value;
}

/* The constraints that follow if CONDITION is true, or if it is false, as HOLDS
   says.  */
std::string
constraint_system::condition_text (expr condition, bool holds, point where)
{
  if (condition.is (op::logical_not))
    return condition_text (condition[0], !holds, where);
  if (condition.is (op::logical_and) || condition.is (op::logical_or))
    {
      std::string left = condition_text (condition[0], holds, where);
      return "(" + left
             + (condition.is (op::logical_and) == holds ? " and " : " or ")
             + condition_text (condition[1], holds, where) + ")";
    }

  /* Nothing is learnt from the data.  */
  std::optional<std::string> left;
  std::optional<std::string> right;
  if (condition->operands.size () == 2
      && follows_counters (condition, m_varying)
      && (left = proved_value (condition[0], where)))
    right = proved_value (condition[1], where);
  m_exact &= right && m_varying.changes (condition);
  if (!right)
    return "true";
  const char *relation = condition.is (op::less)         ? (holds ? "<" : ">=")
                         : condition.is (op::less_equal) ? (holds ? "<=" : ">")
                         : condition.is (op::equal) == holds ? "="
                                                             : "!=";
  return "(" + *left + relation + *right + ")";
}

void
constraint_system::add_frame (const frame &added, point where)
{
  const statement &owner = *added.owner;
  if (owner.is (action::branch))
    require (condition_text (owner.value, !added.otherwise, where));
  else if (!owner.is (action::count))
    m_exact = false;
  else
    {
      std::string first = text_at (assumed_value (owner.value, where), where);
      std::string limit = text_at (assumed_value (owner.limit, where), where);
      std::string now = dimension ({ owner.target }, where);
      require (first + (owner.down ? ">=" : "<=") + now
               + (owner.down ? ">" : "<") + limit);
      if (!owner.step.is (op::constant))
        m_exact = false;
      else if (owner.step->value != 1)
        require (now + "=" + first + "+" + to_string (owner.step->value) + "*"
                 + new_dimension ({}));
    }
}

}

/* Making the model of a loop nest.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/intervals.h"
#include "kernels/polyhedral/model.h"
#include "kernels/strides.h"

#include <algorithm>

namespace starpu_gcc::ir::polyhedral
{

namespace
{

constexpr size_t most_blocks = 24;
constexpr size_t most_levels = 6;
constexpr size_t most_parameters = 16;
constexpr size_t most_references = 400;

bool
is_coordinate (expr atom)
{
  return atom->where == storage::counter && atom->name.rfind (":x", 0) == 0;
}

/* Whether EACH adds to an element that is the same in the iterations of some
   loop of LOOPS.  */
bool
accumulates (const statement &each, const std::vector<const statement *> &loops)
{
  return each.is (action::assign) && is_in_buffer (each.target)
         && mentions (each.value, each.target)
         && std::any_of (loops.begin (), loops.end (), [&] (auto *loop) {
              return !mentions (each.target, loop->target);
            });
}

class extractor
{
public:
  extractor (model &made, const statement &loop)
      : m_model (made), m_loop (loop), m_varying (loop)
  {
    for (size_t level = 0; level < most_levels; level++)
      m_varying.assigned.insert (coordinate (level));
  }

  void
  run (const surroundings &outside)
  {
    for (expr handle : m_varying.assigned)
      if (handle->type->is_handle () && handle->where == storage::scratch)
        throw not_affine ();
    std::string known = describe_context (outside.around);
    if (find_escape (m_loop.body) || !add_loop (m_loop, outside.after, "true"))
      throw not_affine ();
    m_model.context = m_model.read_set (":" + known);
    split_subscripts ();
    state_assumptions ();
  }

private:
  /* P with a parameter for each product that the nest does not change, if that
     leaves it affine.  */
  std::optional<polynomial>
  affine (const polynomial &p)
  {
    for (const auto &[factors, coefficient] : p.terms ())
      if (std::abs (coefficient) > INT32_MAX * int64_t{ 4 }
          || (m_varying.changes (polynomial (1, factors).value ())
              && (factors.size () > 1 || !is_coordinate (factors[0]))))
        return {};
    polynomial result;
    for (const auto &[factors, coefficient] : p.terms ())
      if (factors.empty () || is_coordinate (factors[0]))
        result = result + polynomial (coefficient, factors);
      else
        {
          expr &parameter = m_parameters[factors];
          if (!parameter && m_model.parameters.size () == most_parameters)
            throw not_affine ();
          if (!parameter)
            parameter
                = m_model.add_parameter (polynomial (1, factors).value ());
          result = result + polynomial (coefficient, { parameter });
        }
    return result;
  }

  /* P, or the code E, with coordinates in place of the counters.  */
  polynomial
  in_coordinates (const polynomial &p)
  {
    polynomial result;
    for (const auto &[factors, coefficient] : p.terms ())
      {
        polynomial term (coefficient);
        for (expr atom : factors)
          term = term
                 * (m_counters.count (atom)
                        ? m_counters[atom]
                        : polynomial (1, { in_coordinates (atom) }));
        result = result + term;
      }
    return result;
  }

  expr
  in_coordinates (expr e)
  {
    return rewrite (e, [this] (expr part) {
      if (m_counters.count (part))
        return convert (part->type, m_counters[part].value ());
      return part.is (op::element) ? element (
                 in_coordinates (part[0]), without_wrapping (part[1]).value ())
                                   : expr ();
    });
  }

  /* The integer E in coordinates, on the assumption that its arithmetic does
     not wrap around, where that can be checked.  */
  polynomial
  without_wrapping (expr e)
  {
    std::vector<range_condition> conditions;
    polynomial value = exactly (e, &conditions);
    if (has_narrow (conditions))
      return in_coordinates (exactly (e));

    std::vector<std::string> violations;
    expr holds = truth_value (true);
    for (const range_condition &each : conditions)
      {
        int64_t lowest = each.type->is_signed ? INT32_MIN : 0;
        int64_t highest = each.type->is_signed ? INT32_MAX : UINT32_MAX;
        if (std::optional<polynomial> part
            = affine (in_coordinates (each.value)))
          violations.push_back (
              outside (*part, polynomial (lowest), polynomial (highest + 1)));
        else if (std::optional<interval> range
                 = bounds (each.value.value (), m_loops, m_varying))
          /* One that is negative here is far out of bounds once it has wrapped
             around.  */
          holds = both (holds, both (less (number (INT32_MIN), range->low),
                                     less (range->high, number (INT32_MAX))));
        else
          return in_coordinates (exactly (e));
      }
    for (const std::string &each : violations)
      rule_out (each);
    m_assumed.add (holds);
    return in_coordinates (value);
  }

  std::string
  outside (const polynomial &value, const polynomial &first,
           const polynomial &limit) const
  {
    return text (value) + "<" + text (first) + " or " + text (value)
           + ">=" + text (limit);
  }

  std::string
  text (const polynomial &p) const
  {
    return m_model.text (p, 'x');
  }

  /* The values of the parameters for which some point of DOMAIN, which has
     DEPTH, satisfies CONDITION.  */
  isl::set
  where (const std::string &domain, size_t depth,
         const std::string &condition) const
  {
    std::string names;
    for (size_t level = 0; level < depth; level++)
      names += (level ? ",x" : "x") + std::to_string (level);
    return ISL (set_params) (
        m_model
            .read_set ("[" + names + "]:" + domain + " and (" + condition + ")")
            .copy ());
  }

  /* Assume that VIOLATION holds nowhere in the present domain.  */
  void
  rule_out (const std::string &violation)
  {
    if (m_ruled_out.insert (m_domain + violation).second)
      m_violations.push_back (where (m_domain, m_loops.size (), violation));
  }

  /* CONDITION in isl's notation, if it is affine.  */
  std::optional<std::string>
  condition_text (expr condition)
  {
    if (condition.is (op::logical_not) || condition.is (op::logical_and)
        || condition.is (op::logical_or))
      {
        std::optional<std::string> left = condition_text (condition[0]);
        if (!left || condition.is (op::logical_not))
          return left ? "not (" + *left + ")" : left;
        std::optional<std::string> right = condition_text (condition[1]);
        return right ? "(" + *left
                           + (condition.is (op::logical_and) ? ") and ("
                                                             : ") or (")
                           + *right + ")"
                     : right;
      }
    if (has_load (condition))
      return {};
    if (condition->operands.size () != 2 || !is_condition (condition)
        || !condition[0]->type->is_integer ())
      return m_varying.changes (condition)
                 ? std::optional<std::string> ()
                 : text (*affine (polynomial (1, { condition }))) + ">=1";

    std::optional<polynomial> left = affine (without_wrapping (condition[0]));
    std::optional<polynomial> right = affine (without_wrapping (condition[1]));
    if (!left || !right)
      return {};
    if (condition[0]->type == integer_of (8, false) && !condition.is (op::equal)
        && !condition.is (op::not_equal))
      rule_out (text (*left) + "<0 or " + text (*right) + "<0");
    return text (*left)
           + (condition.is (op::less)         ? "<"
              : condition.is (op::less_equal) ? "<="
              : condition.is (op::equal)      ? "="
                                              : "!=")
           + text (*right);
  }

  /* The condition that VALUE is in RELATION to BOUND.  If BOUND has the
     operator CHOICE, the relation must hold with both of its operands.  */
  std::optional<std::string>
  bound_text (const polynomial &value, const char *relation, expr bound,
              op choice)
  {
    return bound_text (value, relation, without_wrapping (bound), choice);
  }

  std::optional<std::string>
  bound_text (const polynomial &value, const char *relation,
              const polynomial &bound, op choice)
  {
    for (const auto &[factors, coefficient] : bound.terms ())
      if (factors.size () == 1 && coefficient == 1 && factors[0].is (choice)
          && factors[0]->type->is_signed && m_varying.changes (factors[0]))
        {
          polynomial rest = bound - polynomial (1, factors);
          std::optional<std::string> left = bound_text (
              value, relation, rest + narrowed (factors[0][0]), choice);
          std::optional<std::string> right = bound_text (
              value, relation, rest + narrowed (factors[0][1]), choice);
          return left && right ? *left + " and " + *right
                               : std::optional<std::string> ();
        }
    std::optional<polynomial> left = affine (value);
    std::optional<polynomial> right = affine (bound);
    return left && right ? text (*left) + relation + text (*right)
                         : std::optional<std::string> ();
  }

  /* E, which is in coordinates, as a polynomial.  A counter's type holds its
     value.  */
  polynomial
  narrowed (expr e) const
  {
    polynomial result;
    for (const auto &[factors, coefficient] :
         std::vector (exactly (e).terms ()))
      {
        polynomial term (coefficient, factors);
        for (const auto &[counter, value] : m_counters)
          if (factors.size () == 1
              && factors[0] == convert (counter->type, value.value ()))
            term = polynomial (coefficient) * value;
        result = result + term;
      }
    return result;
  }

  /* What the loops AROUND the nest say of their counters.  */
  std::string
  describe_context (const frames &around)
  {
    std::string known = "true";
    for (const statement *loop : loops_in (around))
      if (m_varying.used.count (loop->target))
        for (bool is_first : { true, false })
          if (std::optional<polynomial> bound
              = affine (exactly (is_first ? loop->value : loop->limit));
              bound && !has_load (is_first ? loop->value : loop->limit))
            known += " and " + text (*affine (exactly (loop->target)))
                     + (loop->down == is_first ? "<" : ">")
                     + (is_first ? "=" : "") + text (*bound);
    return known;
  }

  /* Add the blocks of LOOP, which AFTER follows, in DOMAIN.  The result is
     false if its bounds are not affine.  */
  bool
  add_loop (const statement &loop, const liveness &after,
            const std::string &domain)
  {
    if (!loop.is (action::count) || !loop.step.is (op::constant)
        || find_escape (loop.body) || m_loops.size () == most_levels)
      return false;
    m_domain = domain;
    polynomial own (1, { coordinate (m_loops.size ()) });
    polynomial value
        = own * polynomial (loop.down ? -loop.step->value : loop.step->value);
    std::optional<std::string> first = text (own) + ">=0";
    if (loop.step->value > 1)
      value = value + without_wrapping (loop.value);
    else
      first = bound_text (value, loop.down ? "<=" : ">=", loop.value,
                          loop.down ? op::minimum : op::maximum);
    std::optional<std::string> limit
        = bound_text (value, loop.down ? ">" : "<", loop.limit,
                      loop.down ? op::maximum : op::minimum);
    if (!first || !limit)
      return false;

    m_counters[loop.target] = value;
    m_loops.push_back (&loop);
    m_positions.push_back (0);
    add_list (loop.body, after.inside (loop),
              domain + " and " + *first + " and " + *limit);
    m_positions.pop_back ();
    m_loops.pop_back ();
    m_counters.erase (loop.target);
    return true;
  }

  /* Whether no variable that the nest sets is live at POINT.  */
  bool
  is_clean (const liveness &point) const
  {
    return std::none_of (point.variables.begin (), point.variables.end (),
                         [this] (expr each) {
                           return each->where != storage::counter
                                  && m_varying.assigned.count (each);
                         });
  }

  void
  add_list (const statements &list, const liveness &at_end,
            const std::string &domain)
  {
    std::vector<liveness> after = at_end.after_each (list);
    size_t start = 0;
    auto end_run = [&] (size_t end) {
      if (start < end)
        add_block ({ list.data () + start, list.data () + end },
                   list.data () + start, after[end - 1], domain);
      start = end;
    };

    for (size_t i = 0; i < list.size (); i++)
      {
        const statement &each = list[i];
        bool starts_clean = i == 0 || is_clean (after[i - 1]);
        std::optional<std::string> condition;
        m_domain = domain;
        if (each.is (action::branch) && !find_escape ({ each })
            && (contains_loop ({ each })
                || (starts_clean && m_varying.changes (each.value)
                    && is_clean (after[i]))))
          condition = condition_text (each.value);
        /* Products that share a body are apart for the scheduler.  */
        if (each.is_loop () || condition
            || (m_loops.size () == 3 && starts_clean
                && accumulates (each, m_loops)))
          end_run (i);

        if (condition)
          {
            add_list (each.body, after[i],
                      domain + " and (" + *condition + ")");
            add_list (each.otherwise, after[i],
                      domain + " and not (" + *condition + ")");
            start++;
          }
        else if (each.is_loop () && add_loop (each, after[i], domain))
          {
            m_positions.back ()++;
            start++;
          }
      }
    end_run (list.size ());
  }

  /* Add CODE, a copy of the statements from SOURCES on.  */
  void
  add_block (statements code, const statement *sources, const liveness &after,
             const std::string &domain)
  {
    if (std::all_of (code.begin (), code.end (),
                     [] (auto &each) { return each.is (action::declare); }))
      return;
    if (m_model.blocks.size () == most_blocks || find_escape (code))
      throw not_affine ();
    block_of_code &added = m_model.blocks.emplace_back ();
    for (size_t i = 0; i < code.size (); i++)
      added.sources.push_back (sources + i);
    added.depth = m_loops.size ();
    added.positions = m_positions;
    m_positions.back ()++;
    m_domains.push_back (m_domain = domain);
    added.domain = ISL (set_coalesce) (
        m_model
            .read_set (m_model.instance (m_model.blocks.size () - 1, 'x') + ":"
                       + domain)
            .copy ());

    /* Give the block its own copy of each variable that only it uses.  */
    expr_set exposed = exposed_variables (code);
    expr_map own;
    for (expr each : effects (code).assigned)
      if (!exposed.count (each) && !after.has (each))
        m_own.insert (own[each] = twin (each));
      else if (each->type->is_handle ())
        throw not_affine ();
    substitute (code, own);
    m_varying.assigned.insert (m_own.begin (), m_own.end ());
    for_each_statement (code, [this] (statement &each) {
      for_each_operand (each, [this] (expr &e) { e = in_coordinates (e); });
    });

    statement whole = with_body (m_loop, code);
    std::set<std::pair<expr, bool>> seen;
    for (const access &each : find_accesses (whole, [&] (expr root) {
           return root->type->is_handle ()
                  || (m_varying.assigned.count (root) && !m_own.count (root)
                      && root->where != storage::counter);
         }))
      if (expr root = root_of (each.place);
          root->type->is_handle () && m_varying.assigned.count (root))
        throw not_affine ();
      else if (!each.place->type->is_handle ()
               && seen.emplace (each.place, each.writes).second)
        added.references.push_back ({ each.place, each.writes });
    if ((m_reference_count += added.references.size ()) > most_references)
      throw not_affine ();
    added.code = std::move (code);
  }

  /* The index into its buffer or its array that PLACE has, or nothing.  */
  static std::optional<polynomial>
  index_of (expr place)
  {
    for (; !place->operands.empty (); place = place[0])
      if (place.is (op::element) && place[0].is (op::variable))
        return exactly (place[1]);
    return {};
  }

  struct use
  {
    size_t block;
    reference *made;
    polynomial index;
  };

  void
  split_subscripts ()
  {
    std::map<expr, std::vector<use>> uses;
    expr_set written;
    for (size_t i = 0; i < m_model.blocks.size (); i++)
      for (reference &each : m_model.blocks[i].references)
        {
          if (each.writes)
            written.insert (root_of (each.place));
          if (std::optional<polynomial> index = index_of (each.place))
            uses[root_of (each.place)].push_back ({ i, &each, *index });
        }
    for (expr root : written)
      {
        for (const auto &other : uses)
          if (other.first != root && may_alias (root, other.first))
            m_assumed.add (negation (equal (root, other.first)));
        if (uses.count (root))
          split_array (uses[root]);
      }
  }

  /* Find the subscripts of the USES of one array.  */
  void
  split_array (std::vector<use> &uses)
  {
    /* An offset that all have, such as that of a part of a matrix, does not
       matter.  */
    for (const auto &[factors, coefficient] :
         std::vector (uses[0].index.terms ()))
      if (polynomial term (coefficient, factors);
          !factors.empty () && !m_varying.changes (term.value ())
          && !term.any_atom (
              [] (expr atom) { return atom->where == storage::counter; })
          && std::all_of (uses.begin (), uses.end (), [&] (auto &each) {
               return each.index.coefficient (term.terms ().front ().factors)
                      == term.terms ().front ().coefficient;
             }))
        for (use &each : uses)
          each.index = each.index - term;

    std::vector<polynomial> indexes (uses.size ());
    std::transform (uses.begin (), uses.end (), indexes.begin (),
                    [] (const use &each) { return each.index; });
    std::vector<std::vector<polynomial>> guesses
        = guess_strides (indexes, m_varying);
    std::vector<polynomial> strides
        = guesses.empty () ? std::vector<polynomial> () : guesses.back ();
    strides.emplace_back (1);
    for (use &each : uses)
      each.made->subscripts = split_index (each, strides);
  }

  /* Those of EACH for STRIDES.  They mean anything only if all but the first
     stay in their rows, so if that cannot be assumed there are none.  */
  std::vector<std::optional<polynomial>>
  split_index (const use &each, const std::vector<polynomial> &strides)
  {
    std::vector<polynomial> parts;
    parts.reserve (strides.size ());
    polynomial rest = each.index;
    for (const polynomial &stride : strides)
      parts.push_back (rest.divide (stride));

    std::vector<std::optional<polynomial>> subscripts (parts.size ());
    std::vector<isl::set> violations;
    for (size_t i = parts.size () - 1; i > 0; i--)
      {
        polynomial outer = strides[i - 1];
        polynomial length = outer.divide (strides[i]);
        if (!outer.terms ().empty () || !affine (length))
          return {};
        for (int64_t carry : { 0, 1, -1 })
          if (std::optional<polynomial> part
              = affine (parts[i] + length * polynomial (carry));
              part && !subscripts[i])
            if (std::optional<isl::set> violation = if_avoidable (
                    each.block, outside (*part, {}, *affine (length))))
              {
                violations.push_back (*violation);
                subscripts[i] = part;
                parts[i - 1] = parts[i - 1] - polynomial (carry);
              }
        if (!subscripts[i])
          return {};
      }
    subscripts[0] = affine (parts[0]);
    m_violations.insert (m_violations.end (), violations.begin (),
                         violations.end ());
    return subscripts;
  }

  /* The set where VIOLATION holds for an instance of BLOCK.  The result is
     nothing if it holds whenever the block has an instance, as it then cannot
     be avoided.  */
  std::optional<isl::set>
  if_avoidable (size_t block, const std::string &violation)
  {
    auto [known, is_new]
        = m_avoidable.try_emplace (m_domains[block] + violation);
    if (!is_new)
      return known->second;
    size_t depth = m_model.blocks[block].depth;
    isl::set found = ISL (set_intersect) (
        where (m_domains[block], depth, violation).copy (),
        m_model.context.copy ());
    if (!isl::holds (ISL (set_is_empty) (found)))
      {
        isl::set runs = ISL (set_intersect) (
            where (m_domains[block], depth, "true").copy (),
            m_model.context.copy ());
        if (isl::holds (ISL (set_is_subset) (runs, found)))
          return {};
      }
    return known->second = found;
  }

  void
  state_assumptions ()
  {
    isl::set any = m_model.read_set (":false");
    for (const isl::set &each : m_violations)
      any = ISL (set_union) (any.copy (), each.copy ());
    any = ISL (set_coalesce) (ISL (set_remove_divs) (
        ISL (set_intersect) (any.copy (), m_model.context.copy ())));
    any = ISL (set_remove_divs) (
        ISL (set_gist) (any.copy (), m_model.context.copy ()));
    for (const isl::basic_set &piece : isl::pieces_of (any))
      {
        expr escapes = truth_value (false);
        for (const inequality &each : isl::inequalities_of (piece))
          {
            expr sum = number (each.constant);
            for (size_t i = 0; i < each.coefficients.size (); i++)
              sum = sum
                    + m_model.values[m_model.parameter_named (
                          ISL (set_get_dim_name) (any, isl_dim_param, i))]
                          * number (each.coefficients[i]);
            escapes = either (escapes, less (simplified (sum), number (0)));
          }
        m_assumed.add (escapes);
      }
    m_model.assumed = m_assumed.all ();
    if (is_constant (m_model.assumed, 0))
      throw not_affine ();
  }

  model &m_model;
  const statement &m_loop;
  effects m_varying;
  std::map<monomial, expr> m_parameters;
  /* The loops that the walk is in, with their counters' values, its place in
     each, and its domain.  */
  std::vector<const statement *> m_loops;
  std::map<expr, polynomial> m_counters;
  std::vector<int64_t> m_positions;
  std::string m_domain = "true";
  /* The domain of each block.  */
  std::vector<std::string> m_domains;
  size_t m_reference_count = 0;
  /* The variables that belong to one block.  */
  expr_set m_own;

  /* Values of the parameters for which the model is wrong, and other things
     that it needs.  */
  std::vector<isl::set> m_violations;
  assumptions m_assumed;
  /* What has been worked out already.  */
  std::set<std::string> m_ruled_out;
  std::map<std::string, std::optional<isl::set>> m_avoidable;
};

}

model::model (const statement &loop, const surroundings &outside)
{
  extractor (*this, loop).run (outside);
}

}

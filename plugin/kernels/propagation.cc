/* Putting variables' values where they are used.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/effects.h"
#include "kernels/normalize.h"

#include <utility>

namespace starpu_gcc::ir
{

namespace
{

/* A heavier value stays in its variable.  */
constexpr size_t weight_limit = 64;

bool
sets_only (const statements &list, expr variable)
{
  return list.size () == 1 && list[0].is (action::assign)
         && list[0].target == variable;
}

/* An inlined function's choice of results is one expression.  */
void
make_selection (statement &each)
{
  if (each.body.empty () || !each.body[0].is (action::assign))
    return;
  expr result = each.body[0].target;
  if (result.is (op::variable) && result->where == storage::temporary
      && (result->type->is_integer () || result->type->is_real ())
      && sets_only (each.body, result) && sets_only (each.otherwise, result))
    each = assign (
        result,
        choose (each.value, each.body[0].value, each.otherwise[0].value),
        each.where);
}

class propagator
{
public:
  explicit propagator (const statements &body)
  {
    for_each_statement (body, [this] (const statement &each) {
      for_each_operand (each, [&] (expr operand) {
        if (operand != each.target || !operand.is (op::variable))
          count_uses (operand);
      });
      if (each.is (action::assign) && is_in_buffer (each.target))
        m_stored.insert (each.target);
      if (each.is (action::assign) && each.target == each.value)
        count_uses (each.value);
    });
  }

  void
  run (statements &list)
  {
    statements result;
    for (statement &each : list)
      if (rewrite_operands (each);
          each.is (action::branch) && each.value.is (op::constant))
        {
          statements &taken = each.value->value ? each.body : each.otherwise;
          run (taken);
          append (result, std::move (taken));
        }
      else if (!is_idle (each))
        {
          pass_through (each);
          result.push_back (std::move (each));
        }
    list = std::move (result);
  }

private:
  void
  count_uses (expr e)
  {
    if (e.is (op::variable))
      m_uses[e]++;
    for (expr operand : e->operands)
      count_uses (operand);
  }

  static bool
  is_idle (const statement &each)
  {
    return (each.is (action::same_buffer) && is_constant (each.value, 1))
           || (each.is (action::repeat) && is_constant (each.value, 0));
  }

  /* PLACE with the values of its subscripts and its handle.  */
  expr
  rewrite_place (expr place)
  {
    std::vector<expr> operands = place->operands;
    for (size_t i = 0; i < operands.size (); i++)
      operands[i] = i == 0 && !operands[0]->type->is_handle ()
                        ? rewrite_place (operands[0])
                        : substitute (operands[i], m_values);
    return rebuild (place, operands);
  }

  void
  rewrite_operands (statement &each)
  {
    if (each.is_loop ())
      forget (effects (each));
    for (expr *operand : { &each.value, &each.limit, &each.step })
      if (*operand)
        *operand = substitute (*operand, m_values);
    if (each.target)
      each.target = rewrite_place (each.target);
  }

  void
  pass_through (statement &each)
  {
    for (statements *inner : { &each.body, &each.otherwise })
      if (!inner->empty ())
        {
          run (*inner);
          forget (effects (*inner));
        }
    if (each.is (action::branch))
      make_selection (each);
    if (!each.is (action::assign) && !each.is (action::declare))
      return;

    forget (effects (each));
    if (each.is (action::assign) && each.target.is (op::variable)
        && is_worth_copying (each.target, each.value))
      remember (each.target, each.value);
  }

  bool
  is_worth_copying (expr variable, expr value)
  {
    if (mentions (value, variable) || value->weight > weight_limit)
      return false;
    if (variable->type->is_handle ())
      return value.is (op::variable);
    bool ours = variable->where == storage::temporary;
    if (value.is (op::constant) || value.is (op::variable))
      return ours || variable->type->is_integer () || value.is (op::variable);
    if (ours && (m_uses[variable] == 1 || is_place (value)))
      return true;
    /* The value may be stored back to the place that it came from, as in a
       macro for a maximum.  */
    if (m_stored.count (value) && !value->type->is_aggregate ())
      return true;
    /* An integer may be part of a subscript or a bound, where analysis needs
       its value.  */
    return variable->type->is_integer () && !contains (value, [] (expr part) {
             return part.is (op::element) || part->type->is_real ();
           });
  }

  void
  remember (expr variable, expr value)
  {
    m_values[variable] = value;
    expr_set used;
    add_variables (value, used);
    for (expr each : used)
      m_dependents[each].push_back (variable);
    if (has_load (value))
      m_loaded.insert (variable);
  }

  void
  forget (const effects &changed)
  {
    auto check = [&] (expr variable) {
      auto found = m_values.find (variable);
      if (found != m_values.end () && changed.changes (found->second))
        m_values.erase (found);
    };
    for (expr variable : changed.assigned)
      {
        m_values.erase (variable);
        for (expr dependent : std::exchange (m_dependents[variable], {}))
          check (dependent);
      }
    /* A load is copied only as far as the next store.  */
    if (!changed.stored.empty ())
      for (expr variable : std::exchange (m_loaded, {}))
        m_values.erase (variable);
  }

  std::map<expr, size_t> m_uses;
  /* The places in buffers that are assigned anywhere.  */
  expr_set m_stored;
  expr_map m_values;
  std::map<expr, std::vector<expr>> m_dependents;
  expr_set m_loaded;
};

}

void
propagate (statements &body)
{
  propagator (body).run (body);
}

}

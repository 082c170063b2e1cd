/* Tracing loops, by samples and a summary.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

namespace starpu_gcc::paths
{

namespace
{

/* Each loop is run a few times, so the cost grows with a power of this.  */
constexpr size_t deepest_sampled_nest = 4;

constexpr int most_summaries = 4;

/* Whether a counter of TYPE goes round, where others would overflow.  */
bool
may_wrap_around (tree type)
{
  return INTEGRAL_TYPE_P (type)
         && (TYPE_UNSIGNED (type)
             || TYPE_PRECISION (type) < TYPE_PRECISION (integer_type_node));
}

/* The variable that T adds to or takes from, if that is what T does.  */
tree
stepped_variable (tree t)
{
  switch (TREE_CODE (t))
    {
    case MODIFY_EXPR:
      if (tree_code code = TREE_CODE (bare_value (TREE_OPERAND (t, 1)));
          code != PLUS_EXPR && code != MINUS_EXPR && code != POINTER_PLUS_EXPR)
        return NULL_TREE;
      [[fallthrough]];
    case PREINCREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTDECREMENT_EXPR:
      return bare_value (TREE_OPERAND (t, 0));
    default:
      return NULL_TREE;
    }
}

bool
changes (tree t, tree variable)
{
  return TREE_CODE (t) == MODIFY_EXPR
             ? bare_value (TREE_OPERAND (t, 0)) == variable
             : stepped_variable (t) == variable;
}

}

/* A variable that a loop tests, and changes only at each iteration's end.  */
struct tracer::counter
{
  tree variable;
  formula address;
};

std::optional<tracer::counter>
tracer::find_counter (const loop_parts &loop)
{
  if (!loop.test || !loop.tests_first
      || !COMPARISON_CLASS_P (bare_value (loop.test)))
    return {};
  tree change = last_statement (loop.step ? loop.step : loop.body);
  while (change && TREE_CODE (change) == COMPOUND_EXPR)
    {
      tree left = bare_value (TREE_OPERAND (change, 0));
      tree variable = stepped_variable (left);
      change = variable
                       && find_tree (loop.test,
                                     [=] (tree t) { return t == variable; })
                   ? left
                   : bare_value (TREE_OPERAND (change, 1));
    }
  tree variable = change ? stepped_variable (change) : NULL_TREE;
  if (!variable || !calls.back ().objects.count (variable)
      || TREE_ADDRESSABLE (variable))
    return {};
  for (tree part : { loop.test, loop.body, loop.step })
    if (find_tree (part, [&] (tree t) {
          m_steps++;
          return (t != change && changes (t, variable))
                 || (!loop.step && TREE_CODE (t) == CONTINUE_STMT);
        }))
      return {};
  return counter{ variable, calls.back ().objects[variable] };
}

formula
tracer::loop_condition (const loop_parts &loop)
{
  bool outer = std::exchange (m_in_loop_test, true);
  formula goes_on = loop.test ? condition (loop.test) : 1;
  m_in_loop_test = outer;
  return goes_on;
}

/* The last value of COUNTED, which starts at FIRST and goes by STEP.  This is
   run on the summary's path, where all that the loop changes is unknown.  */
std::optional<formula>
tracer::last_count (const loop_parts &loop, const counter &counted,
                    const formula &first, const formula &step)
{
  std::optional<int64_t> stride = step.as_constant ();
  if (!stride || *stride == 0 || *stride == INT64_MIN)
    return {};

  /* Put the condition in terms of how far the counter has come.  */
  tree type = TREE_TYPE (counted.variable);
  formula distance = symbols.fresh ({});
  m_memory.store (here.values, counted.address, type,
                  *stride > 0 ? first + distance : first - distance);
  m_summaries++;
  formula goes_on = loop_condition (loop);
  m_summaries--;
  const symbol_facts &test = symbols[goes_on.newest_symbol ()];
  if (goes_on.as_symbol () || test.operands.size () != 1)
    return {};
  /* It ends when the distance is LENGTH, or at least that.  */
  formula length = distance - test.operands[0];
  if (length.newest_symbol () > loops.back ().newest_symbol)
    return {};

  int64_t size = std::abs (*stride);
  formula covered = length - size;
  if (test.code == GE_EXPR)
    {
      int64_t excess = ((length - 1).constant_term () % size + size) % size;
      covered = length - 1 - excess;
    }
  if (!covered.exactly_divided (size))
    return {};
  formula last = *stride > 0 ? first + covered : first - covered;
  if (!proves (known_facts (), formula (-1) - covered)
      && (!last.as_constant () || POINTER_TYPE_P (type)
          || fitted (last, type) == last))
    return last;

  /* The counter wraps around on its way.  That way it only ends at a value that
     it must equal, and which its type has.  */
  formula end = last + step;
  if (test.code != EQ_EXPR || !end.as_constant () || !may_wrap_around (type)
      || fitted (end, type) != end)
    return {};
  return fitted (last, type);
}

/* Test the loop's condition, and add the path that leaves to EXITS.  Returns
   whether it surely goes on.  */
bool
tracer::enter_iteration (const loop_parts &loop, path &exits, guard described)
{
  calls.back ().saved.clear ();
  formula goes_on = loop_condition (loop);
  if (!here.reached)
    return false;
  if (symbols.is_derived (goes_on))
    on_lost_track ();
  std::optional<bool> decided = decide (goes_on);
  if (decided == false)
    leave_for (&exits);
  else if (!decided)
    {
      merge (exits, here);
      assume (goes_on, std::move (described));
    }
  return decided == true;
}

void
tracer::run_iteration (const loop_parts &loop, path &exits)
{
  int departures = m_departures - m_endings;
  path breaks;
  path continues;
  jump_targets targets{ &breaks, &continues };
  std::vector<guard> guards = here.guards;
  jump_targets *outer = std::exchange (m_targets, &targets);
  calls.back ().saved.clear ();
  evaluate (loop.body);
  m_targets = outer;
  merge (here, std::move (continues));
  evaluate (loop.step);

  bool left = breaks.reached || m_departures - m_endings != departures;
  loops.back ().is_left_early |= left;
  if (left)
    for (const path *each : { &here, &breaks })
      note_dropped_guards (*each, guards);
  restore_guards (guards, left);
  merge (exits, std::move (breaks));
}

/* Run the loop until the path at its top stands for all iterations.  */
void
tracer::run_summary (const loop_parts &loop, path &exits)
{
  m_summaries++;
  symbol before_loop = symbols.newest ();
  for (int count = 1; here.reached; count++)
    {
      here.watched_changed = m_is_exact ? tick () : 0;
      if (count == most_summaries)
        m_memory.clobber_all (here.values, calls.back ().is_unrelated);
      path top = here;
      std::vector<guard> guards = here.guards;
      enter_iteration (loop, exits, { {}, true });
      run_iteration (loop, exits);
      bool lost = merge (top, std::move (here), before_loop);
      here = std::move (top);
      here.guards = std::move (guards);
      if (!lost || !spend (1))
        break;
    }
  m_summaries--;
}

void
tracer::run_loop (const loop_parts &loop)
{
  const std::vector<guard> guards = here.guards;
  int departures = m_departures;
  std::optional<counter> counted;
  bool sampled
      = !m_is_exact && !in_summary () && loops.size () < deepest_sampled_nest;
  if (sampled)
    counted = find_counter (loop);
  auto count = [&] {
    return m_memory.load (here.values, counted->address,
                          TREE_TYPE (counted->variable));
  };
  formula first = counted ? count () : 0;

  /* A macro's `do ... while (0)' is no loop.  */
  bool repeats = loop.tests_first || !integer_zerop (bare_value (loop.test));
  loops.push_back ({ loop.test, tick (), symbols.newest () });
  path exits;
  path before = here;
  if (loop.tests_first)
    enter_iteration (loop, exits, { {}, true });
  const std::vector<guard> entered = here.guards;
  loops.back ().newest_symbol = symbols.newest ();
  auto run_sample = [&] {
    loops.back ().sample = repeats ? tick () : 0;
    loops.back ().has_chosen = false;
    run_iteration (loop, exits);
    loops.back ().sample = 0;
  };
  run_sample ();
  /* The first step may be the one that wraps around.  */
  formula step
      = counted && here.reached
            ? (count () - first)
                  .wrapped (TYPE_PRECISION (TREE_TYPE (counted->variable)))
            : 0;

  if (here.reached && (sampled || !repeats))
    {
      before = here;
      enter_iteration (loop, exits, { {}, false, true });
      run_sample ();
    }

  if (here.reached)
    {

      merge (here, std::move (before));
      here.guards = entered;

      run_summary (loop, exits);
    }
  if (here.reached && counted && !loops.back ().is_left_early
      && step.newest_symbol () <= loops.back ().newest_symbol)
    if (auto last = last_count (loop, *counted, first, step))
      {
        m_memory.store (here.values, counted->address,
                        TREE_TYPE (counted->variable), *last);
        loops.back ().in_last_sample = true;
        loops.back ().repeats
            = (*last - first - step)
                  .scaled (step.constant_term () > 0 ? 1 : -1);
        run_sample ();
      }
  loops.pop_back ();

  here = std::move (exits);
  bool departed = m_departures != departures;
  here.guards = guards;
  if (here.reached && departed)
    assume (symbols.fresh ({ symbol_kind::truth }));
}

}

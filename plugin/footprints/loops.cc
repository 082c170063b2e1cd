/* Interpreting loops.
   SPDX-License-Identifier: GPL-3.0-or-later

   One run of the body stands for every iteration.  Each cell that the loop
   changes begins it as its first value plus a drift.  Afterwards each drift is
   defined or bounded, by what the run has added to it.  Which cells change is
   found by running the body again until no more do.  */

#include "footprints/loop-run.h"

namespace starpu_gcc::footprints
{

/* A key for the cell WHERE that is the same each time its function is
   interpreted.  */
std::pair<tree, int64_t>
interpreter::identity_of (place where)
{
  return where.first < 0 ? std::pair<tree, int64_t> (NULL_TREE, where.first)
                         : std::pair (m_atoms[where.first].decl, where.second);
}

void
interpreter::begin_iteration (loop_run &run)
{
  m_here = run.entry;
  run.counter = m_atoms.add ({ op::counter });
  run.variables.clear ();
  m_version++;
  if (m_watched)
    m_here.versions = { m_atoms.unknown (), m_atoms.unknown () };
  for (const auto &[where, before] : run.entry.cells)
    {
      auto found = run.changes.find (identity_of (where));
      if (found == run.changes.end ())
        continue;
      if (found->second == change::vanishes)
        {
          forget_cell (m_here, m_here.cells.find (where));
          continue;
        }
      loop_run::variable &added = run.variables.emplace_back (
          loop_run::variable{ where, before.type, before.value, 0, 0, 0 });
      if (found->second == change::jumps)
        added.moving
            = (added.start = choice_of ({ before.value })).as_symbol ();
      else if (found->second != change::drifts)
        {
          atom carried{ op::carried };
          carried.is_derived = found->second == change::carries_derived;
          carried.type = before.type;
          if (INTEGRAL_TYPE_P (before.type))
            carried.range
                = range_of (bits_of (before.type), TYPE_UNSIGNED (before.type));
          added.start = formula::of (added.moving = m_atoms.add (carried));
        }
      else
        {
          added.moving = m_atoms.add ({ op::drift });
          added.start = before.value + formula::of (added.moving);
          if (wraps (before.type))
            added.start = fit (added.start, before.type);
        }
      m_here.cells[where].value = added.start;
    }
  run.start = m_here;
}

/* Note the changes that this iteration has made, and tell whether any is
   news.  */
bool
interpreter::note_changes (loop_run &run)
{
  bool is_news = false;
  for (const auto &[where, after] : m_here.cells)
    if (where.first < 0 && !run.start.cells.count (where)
        && !run.entry.cells.count (where))
      run.start.cells[where] = run.entry.cells[where]
          = { entry_value (m_shared_cells[-where.first].first, after.type),
              after.type };
  for (const auto &[where, before] : run.start.cells)
    {
      auto after = m_here.cells.find (where);
      if (after != m_here.cells.end () && after->second.value == before.value)
        continue;
      change made = change::vanishes;
      if (after != m_here.cells.end ())
        {
          bool keeps_base = m_atoms.base (after->second.value)
                            == m_atoms.base (before.value);
          if (POINTER_TYPE_P (before.type)
              && POINTER_TYPE_P (after->second.type))
            made = keeps_base ? change::drifts : change::jumps;
          else if (keeps_base
                   && TYPE_PRECISION (before.type)
                          == TYPE_PRECISION (after->second.type)
                   && TYPE_UNSIGNED (before.type)
                          == TYPE_UNSIGNED (after->second.type))
            made = change::drifts;
          if (m_watched)
            made = watched_change (before, after->second).value_or (made);
        }
      auto [known, is_new]
          = run.changes.try_emplace (identity_of (where), made);
      auto is_same = [where = where] (const loop_run::variable &each) {
        return each.where == where;
      };
      is_news |= is_new || made > known->second
                 || std::none_of (run.variables.begin (), run.variables.end (),
                                  is_same);
      known->second = std::max (known->second, made);
    }
  return is_news;
}

/* The path is at the end of an iteration.  Make it the one after the loop.  */
void
interpreter::finish_loop (loop_run &run)
{
  bool repeats = m_here.is_reached;
  for (loop_run::variable &each : run.variables)
    each.next = repeats ? m_here.cells.at (each.where).value : each.start;
  if (repeats)
    run.continues.assign (
        m_here.guards.begin ()
            + static_cast<ptrdiff_t> (
                std::min (run.entry.guards.size (), m_here.guards.size ())),
        m_here.guards.end ());
  else
    run.continues = { 0 };
  solve_steps (run);
  bool is_counted = bound_counter (run);
  for (const loop_run::variable &each : run.variables)
    if (m_atoms[each.moving].code == op::drift
        && !m_atoms[each.moving].definition)
      bound_drift (run, each.moving, each.first, each.next);

  size_t exits = m_jumps.size () - run.first_jump;
  m_here = {};
  arrive (run.loop.statement, jump_kind::leaves, run.first_jump);
  m_version++;
  if (!m_here.is_reached)
    return;
  m_here.guards = run.entry.guards;
  if (exits != 1 || !is_counted)
    return;
  /* The counter is defined only for as long as this takes.  */
  m_atoms[run.counter].definition = *run.last;
  for (auto &[where, each] : m_here.cells)
    each.value = m_atoms.expand (each.value, run.counter);
  m_atoms[run.counter].definition.reset ();
}

void
interpreter::run_loop (const written_loop &loop)
{
  if (loop.start)
    run_full (loop.start);
  if (!m_here.is_reached)
    return;
  activation &current = m_calls.back ();
  loop_run run{ loop, m_changes[{ current.context, loop.statement }], m_here,
                m_jumps.size () };
  size_t accesses = m_found.accesses.size ();
  size_t calls = m_found.task_calls.size ();
  size_t stops = m_stops;
  auto labels = current.passed_labels;
  auto outer = std::tuple (current.break_target, current.continue_target,
                           current.first_jump);
  current.break_target = current.continue_target = loop.statement;
  /* This differs from the outer loop's, even if no jump has come between
     them.  */
  m_jumps.push_back ({});
  current.first_jump = run.first_jump = m_jumps.size ();

  auto test = [&] {
    if (!loop.test || !m_here.is_reached)
      return;
    formula truth = run.test = convert (
        run_full (loop.test), TREE_TYPE (loop.test), boolean_type_node);
    if (!truth.as_constant () && !m_atoms.is_derived (truth))
      {
        atom entered{ op::drift };
        entered.range = { 0, 1 };
        truth = formula::of (run.entered = m_atoms.add (entered));
      }
    branch (
        truth, [] {}, [&] { leave (loop.statement, jump_kind::leaves); });
  };
  for (;;)
    {
      size_t losses = m_losses.size ();
      run.entered = 0;
      begin_iteration (run);
      if (loop.tests_first)
        test ();
      run_full (loop.body);
      arrive (loop.statement, jump_kind::repeats, run.first_jump);
      run_full (loop.step);
      if (!loop.tests_first)
        test ();
      bool is_news = m_here.is_reached && note_changes (run);
      if (!is_news
          && std::none_of (m_losses.begin () + static_cast<ptrdiff_t> (losses),
                           m_losses.end (),
                           [&] (symbol each) { return each < run.counter; }))
        break;
      m_found.accesses.resize (accesses);
      m_found.task_calls.resize (calls);
      m_jumps.resize (run.first_jump);
      current.passed_labels = labels;
    }
  if (m_watched)
    finish_watched_loop (run);
  finish_loop (run);
  bool may_stop = m_stops != stops || m_jumps.size () > run.first_jump;
  m_jumps.erase (m_jumps.begin ()
                 + static_cast<ptrdiff_t> (run.first_jump - 1));
  std::tie (current.break_target, current.continue_target, current.first_jump)
      = outer;
  if (may_stop)
    add_guard (m_atoms.unknown_truth ());
}

}

/* Interpreting recursion.
   SPDX-License-Identifier: GPL-3.0-or-later

   The function is run twice.  The first run is the outermost activation, with
   its real arguments.  The second stands for all the deeper ones: what the
   recursive calls change is unknown there, within the `invariants'.  In both, a
   recursive call only forgets what it may change.  That, and how the arguments
   change, is found by running again until nothing more is learnt.  */

#include "footprints/recursion.h"
#include "footprints/effects.h"
#include "generic/cxx.h"
#include "library/types.h"
#include "generic/written.h"

namespace starpu_gcc::footprints
{

namespace
{

constexpr int most_rounds = 8;
constexpr int64_t largest_followed_argument = 64;

/* BYTES as a number of elements of some SIZE, or any number if it may be no
   whole one.  */
formula
in_elements (atom_table &atoms, const formula &bytes, int64_t size)
{
  for (const formula::term &each : bytes.terms ())
    if (const atom &factor = atoms[each.factors[0]];
        each.coefficient % size != 0
        && (factor.code != op::drift || factor.detail == 0
            || factor.detail % size != 0))
      return atoms.unknown ();
  return atoms.make (op::floor_quotient, { bytes, size });
}

/* Whether one of GUARDS orders the pointers A and B, or takes their difference.
   They are then in one array.  */
bool
are_compared (atom_table &atoms, const std::vector<formula> &guards, symbol a,
              symbol b)
{
  bool found = false;
  for (const formula &guard : guards)
    atoms.visit (atoms.expand (guard), [&] (symbol name) {
      const atom &test = atoms[name];
      if (test.operands.empty () || test.code == op::is_zero)
        return true;
      formula value = test.code == op::is_below
                          ? test.operands[0] - test.operands[1]
                          : test.operands[0];
      formula of_a = extract (value, a);
      found |= of_a != 0 && of_a + extract (value, b) == 0;
      return true;
    });
  return found;
}

}

void
interpreter::find_slots (recursion &run, const call_site &site, tree parameters)
{
  tree parm = parameters;
  for (size_t i = 0; parm; i++, parm = DECL_CHAIN (parm))
    {
      tree type = object_type (parm);
      std::string name
          = DECL_NAME (parm) ? IDENTIFIER_POINTER (DECL_NAME (parm)) : "";
      if (is_followed (type))
        run.slots.push_back (
            { i, -1, type, name,
              convert (site.arguments[i], site.types[i], type) });
      else if (is_scalar (type))
        continue;
      else if (TREE_CODE (type) == RECORD_TYPE && cxx::is_plain (type)
               && int_size_in_bytes (type) <= largest_followed_argument
               && for_each_scalar (
                   type, [] (int64_t, tree, tree, const std::string &) {}))
        for_each_scalar (type, [&] (int64_t offset, tree part, tree,
                                    const std::string &) {
          if (is_followed (part))
            run.slots.push_back ({ i, offset, part, name,
                                   fetch (site.arguments[i] + offset, part) });
        });
      else
        run.slots.push_back (
            { i, -1, build_reference_type (type), name, site.arguments[i] });
    }

  for (size_t i = 0; i < run.slots.size (); i++)
    {
      recursion::slot &each = run.slots[i];
      each.leader = i;
      for (size_t other = i; other-- > 0 && POINTER_TYPE_P (each.type);)
        if (const recursion::slot &earlier = run.slots[other];
            earlier.leader == other
            && TYPE_MAIN_VARIANT (earlier.type) == TYPE_MAIN_VARIANT (each.type)
            && m_atoms.base (each.first)
            && m_atoms.base (earlier.first) == m_atoms.base (each.first))
          if (formula distance = each.first - earlier.first;
              distance != 0 && !distance.terms ()[0].factors[1]
              && distance.exactly_divided (each.element_size ()))
            each.leader = other;
    }
}

/* Note which of the older cells differ from what they were as RUN began.  */
void
interpreter::note_changes (recursion &run)
{
  auto note = [&] (const state &a, const state &b) {
    for (auto each = a.cells.begin ();
         each != a.cells.end () && each->first.first < run.first_object; ++each)
      if (auto twin = b.cells.find (each->first);
          twin == b.cells.end () || twin->second.value != each->second.value)
        {
          run.is_lost |= each->first.first < 0;
          run.has_news |= run.changed.insert (each->first).second;
        }
  };
  if (!m_here.is_reached)
    return;
  note (m_here, run.entry);
  note (run.entry, m_here);
}

void
interpreter::forget_changes (const recursion &run)
{
  m_version++;
  for (place each : run.changed)
    if (auto found = m_here.cells.find (each); found != m_here.cells.end ())
      forget_cell (m_here, found);
}

/* SITE calls the function of RUN again.  */
formula
interpreter::call_again (recursion &run, const call_site &site)
{
  task_call made{
    run.function, {}, {}, m_here.guards, m_calls.back ().location
  };
  for (const recursion::slot &each : run.slots)
    made.arguments.push_back (
        each.offset >= 0
            ? fetch (site.arguments[each.argument] + each.offset, each.type)
        : is_scalar (site.types[each.argument])
            ? convert (site.arguments[each.argument], site.types[each.argument],
                       each.type)
            : site.arguments[each.argument]);
  m_found.task_calls.push_back (made);

  bool stores = effects_of (run.function).stores;
  tree outer = std::exchange (m_callee, run.function);
  m_changed.clear ();
  for (size_t i = 0; i < run.slots.size (); i++)
    if (symbol base = m_atoms.base (made.arguments[i]);
        !POINTER_TYPE_P (run.slots[i].type))
      run.is_lost |= base != 0;
    else if (m_atoms[base].code == op::object && base >= run.first_object)
      pass_pointer (made.arguments[i], run.slots[i].type, stores, 0);
    else if (run.slots[i].may_be_anywhere)
      escape (made.arguments[i]);
  m_callee = outer;
  if (stores)
    overwrite (m_atoms.wild_pointer (), std::nullopt);
  note_changes (run);
  forget_changes (run);

  tree type = TREE_TYPE (TREE_TYPE (run.function));
  if (site.into)
    touch (*site.into, size_of (type), true);
  if (site.into && borrows_memory (type))
    m_changed.push_back (*site.into);
  for (const formula &each : std::exchange (m_changed, {}))
    add_contents (each, m_atoms.wild_pointer ());
  return site.into ? *site.into
         : POINTER_TYPE_P (type)
             ? m_atoms.wild_pointer ()
             : any_value (is_scalar (type) ? type : NULL_TREE);
}

/* The slot whose anchor VALUE is counted from, in a call that gives it to slot
   INDEX; or nothing.  */
std::optional<size_t>
interpreter::source_of (const recursion &run, size_t index,
                        const formula &value)
{
  for (size_t i = 0; i < run.slots.size (); i++)
    if (size_t tried = (index + i) % run.slots.size ();
        POINTER_TYPE_P (run.slots[tried].type) && m_atoms.base (value)
        && m_atoms.base (run.slots[tried].anchor) == m_atoms.base (value))
      return run.slots[tried].leader;
  return {};
}

/* Note what the recursive call MADE does to the pointer in slot INDEX.  */
void
interpreter::follow_pointer (recursion &run, size_t index,
                             const task_call &made)
{
  recursion::slot &each = run.slots[index];
  formula value = m_atoms.expand (made.arguments[index]);
  auto learn
      = [&] (bool &fact) { run.has_news |= !std::exchange (fact, true); };
  symbol base = m_atoms.base (value);
  if (value.as_constant ())
    return;
  if (m_atoms[base].code == op::object && base >= run.first_object)
    return learn (each.may_be_private);
  std::optional<size_t> source = source_of (run, index, value);
  if (!source || (run.is_deep && run.slots[*source].may_be_anywhere))
    return learn (each.may_be_anywhere);

  size_t early = std::min (*source, each.leader);
  size_t late = std::max (*source, each.leader);
  if (!run.is_deep && early != late
      && run.slots[early].element_size () == run.slots[late].element_size ()
      && are_compared (m_atoms, made.guards,
                       m_atoms.base (run.slots[early].first),
                       m_atoms.base (run.slots[late].first)))
    {
      recursion::slot &end = run.slots[late];
      const formula &start = run.slots[early].first;
      end.first
          = start
            + m_atoms
                  .make (op::floor_quotient,
                         { m_atoms.make (op::group, { end.first - start }),
                           end.element_size () })
                  .scaled (end.element_size ());
      for (recursion::slot &other : run.slots)
        {
          other.leader = other.leader == late ? early : other.leader;
          other.sources.clear ();
        }
      run.is_regrouped = run.has_news = true;
      return;
    }

  std::set<size_t> &sources = run.slots[each.leader].sources;
  size_t count = sources.size ();
  if (!run.is_deep || run.slots[*source].sources.empty ())
    sources.insert (*source);
  else
    sources.merge (std::set (run.slots[*source].sources));
  run.has_news |= sources.size () != count;

  formula moved = value - run.slots[*source].anchor;
  for (const formula::term &part : moved.terms ())
    {
      formula stride;
      for (const recursion::slot &other : run.slots)
        if (symbol name = other.first.as_symbol ();
            name && !other.changes && !POINTER_TYPE_P (other.type)
            && part.factors[1]
            && std::count (part.factors.begin (), part.factors.end (), name))
          stride = other.first.scaled (each.element_size ());
      constexpr int64_t shortest_row = 8;
      if (part.factors[0] && !part.factors[1]
          && part.coefficient >= shortest_row * each.element_size ()
          && each.stride.as_constant ()
          && (each.stride == 0
              || part.coefficient < each.stride.constant_term ()))
        stride = part.coefficient;
      if (stride != 0 && each.stride.as_constant () && each.stride != stride)
        {
          each.stride = stride;
          run.has_news = true;
        }
    }
}

/* Give the slots of RUN their values for the deeper activations.  The result is
   the variables in those.  */
std::vector<recursion_variable>
interpreter::generalise (recursion &run)
{
  std::vector<recursion_variable> variables;
  auto add = [&] (const formula &first, tree type) {
    formula made = type ? any_value (type) : m_atoms.unknown ();
    variables.push_back ({ made.as_symbol (), first, type });
    return made;
  };
  for (size_t i = 0; i < run.slots.size (); i++)
    {
      recursion::slot &each = run.slots[i];
      const recursion::slot &leader = run.slots[each.leader];
      if (!each.changes)
        each.anchor = (each.value = each.first, leader.first);
      else if (!POINTER_TYPE_P (each.type))
        each.value = add (each.first, each.type);
      else if (each.may_be_anywhere || leader.sources.empty ())
        {
          each.value = each.anchor = each.may_be_anywhere
                                         ? m_atoms.wild_pointer ()
                                         : make_object (each.type, false);
          m_atoms[each.value.as_symbol ()].name = each.name;
          m_atoms[each.value.as_symbol ()].is_untracked
              = m_atoms[m_atoms.base (each.first)].is_untracked;
        }
      else
        {
          each.anchor
              = each.leader != i && leader.changes && !leader.may_be_anywhere
                    ? leader.anchor
                    : 0;
          for (size_t source :
               each.anchor == 0 ? leader.sources : std::set<size_t> ())
            each.anchor
                = each.anchor == 0
                      ? run.slots[source].first
                      : m_atoms.make (op::select,
                                      { m_atoms.unknown_truth (), each.anchor,
                                        run.slots[source].first });
          if (atom &base = m_atoms[m_atoms.base (each.anchor)];
              base.code == op::select && base.name.empty ())
            base.name = each.name;
          each.value = each.anchor
                       + add (*(each.first - leader.first)
                                   .exactly_divided (each.element_size ()),
                              NULL_TREE)
                             .scaled (each.element_size ());
          if (each.stride != 0)
            each.value
                = each.value + m_atoms.times (add (0, NULL_TREE), each.stride);
        }
    }
  return variables;
}

/* What MADE gives the variables of `generalise', in their order.  */
std::vector<formula>
interpreter::values_at (const recursion &run, const task_call &made)
{
  std::vector<formula> values;
  for (size_t i = 0; i < run.slots.size (); i++)
    {
      const recursion::slot &each = run.slots[i];
      formula value = m_atoms.expand (made.arguments[i]);
      if (!each.changes
          || (POINTER_TYPE_P (each.type)
              && (each.may_be_anywhere
                  || run.slots[each.leader].sources.empty ())))
        continue;
      if (!POINTER_TYPE_P (each.type))
        {
          values.push_back (value);
          continue;
        }

      std::optional<size_t> source = source_of (run, i, value);
      formula rest
          = source ? value - run.slots[*source].anchor : m_atoms.unknown ();
      formula rows;
      if (symbol factor = each.stride.newest_symbol ())
        rows = extract (rest, factor)
                   .exactly_divided (each.element_size ())
                   .value_or (m_atoms.unknown ());
      else if (int64_t stride = each.stride.constant_term ())
        {
          for (formula::term part : rest.terms ())
            if (part.coefficient /= stride)
              rows = rows + formula_of (part);
          rest = rest - rows.scaled (stride);
        }
      values.push_back (in_elements (m_atoms, rest, each.element_size ()));
      if (each.stride != 0)
        values.push_back (rows);
    }
  return values;
}

/* Run the function of SITE with the values in the slots of RUN, and add its
   recursive calls to CALLS.  */
std::optional<formula>
interpreter::run_activation (recursion &run, call_site site,
                             const written_function &written,
                             std::vector<recursive_call> &calls)
{
  m_here = run.entry;
  if (run.is_deep)
    {
      forget_changes (run);
      site.into.reset ();
    }
  std::set<size_t> copied;
  for (const recursion::slot &each : run.slots)
    if (formula &argument = site.arguments[each.argument]; each.offset < 0)
      {
        argument = each.value;
        site.types[each.argument] = is_scalar (site.types[each.argument])
                                        ? each.type
                                        : site.types[each.argument];
      }
    else
      {
        if (copied.insert (each.argument).second)
          argument = make_object (each.type);
        store (argument + each.offset, each.type, each.value);
      }

  size_t first = m_found.task_calls.size ();
  std::optional<formula> result = activate (site, written);
  note_changes (run);

  std::vector<task_call> &all = m_found.task_calls;
  auto own = std::stable_partition (
      all.begin () + static_cast<ptrdiff_t> (first), all.end (),
      [&] (const task_call &each) { return each.task != run.function; });
  run.is_regrouped = false;
  for (auto each = own; each != all.end (); ++each)
    for (size_t i = 0; i < run.slots.size () && !run.is_regrouped; i++)
      {
        recursion::slot &given = run.slots[i];
        if (m_atoms.expand (each->arguments[i]) != m_atoms.expand (given.value))
          run.has_news |= !std::exchange (given.changes, true);
        if (POINTER_TYPE_P (given.type))
          follow_pointer (run, i, *each);
      }
  for (auto each = own; each != all.end (); ++each)
    calls.push_back ({ values_at (run, *each), each->guards, !run.is_deep });
  all.erase (own, all.end ());
  return result;
}

std::optional<formula>
interpreter::run_recursion (const call_site &site,
                            const written_function &written)
{
  recursion run{ written_as (site.function) };
  find_slots (run, site, written.parameters);
  run.entry = m_here;
  run.first_object = static_cast<symbol> (m_atoms.size ());
  size_t first = m_found.accesses.size ();
  size_t first_call = m_found.task_calls.size ();
  size_t jumps = m_jumps.size ();
  size_t open = m_recursions.size ();
  m_recursions.push_back (&run);

  std::optional<formula> result;
  for (int round = 0; round < most_rounds && !result && !run.is_lost; round++)
    {
      m_found.accesses.resize (first);
      m_found.task_calls.resize (first_call);
      m_jumps.resize (jumps);
      size_t losses = m_losses.size ();
      run.is_deep = run.has_news = false;
      std::vector<anchor> anchors[2];
      auto list_anchors = [&] {
        for (const recursion::slot &each : run.slots)
          if (POINTER_TYPE_P (each.type) && each.changes
                  ? each.stride == 0 && !each.may_be_anywhere
                  : POINTER_TYPE_P (each.type))
            anchors[run.is_deep].push_back (
                { each.anchor, each.element_size () });
      };
      for (recursion::slot &each : run.slots)
        each.anchor = (each.value = each.first, run.slots[each.leader].first);
      list_anchors ();
      std::vector<recursive_call> calls;
      result = run_activation (run, site, written, calls);
      run.is_lost |= !result;
      if (!result || (calls.empty () && !run.has_news))
        break;
      if (run.has_news)
        {
          result.reset ();
          continue;
        }

      /* The guards that all the outermost recursive calls share also guard the
         deeper activations.  */
      std::vector<formula> gate = calls[0].guards;
      for (const recursive_call &each : calls)
        gate.erase (std::mismatch (gate.begin (), gate.end (),
                                   each.guards.begin (), each.guards.end ())
                        .first,
                    gate.end ());
      state after = m_here;
      std::vector<jump> thrown (
          m_jumps.begin () + static_cast<ptrdiff_t> (jumps), m_jumps.end ());
      size_t deep = m_found.accesses.size ();
      size_t deep_call = m_found.task_calls.size ();
      std::vector<formula> outer = run.entry.guards;
      for (const formula &each : gate)
        if (m_atoms.rank (m_atoms.expand (each)) == 0
            && !std::count (outer.begin (), outer.end (), each))
          run.entry.guards.push_back (each);
      run.entry.guards.push_back (m_atoms.unknown_truth ());
      run.is_deep = true;
      std::vector<recursion_variable> variables = generalise (run);
      list_anchors ();
      run.is_lost |= !run_activation (run, site, written, calls);
      run.entry.guards = outer;
      m_here = std::move (after);
      m_jumps.resize (jumps);
      m_jumps.insert (m_jumps.end (), thrown.begin (), thrown.end ());
      if (run.has_news || run.is_lost
          || std::any_of (m_losses.begin () + static_cast<ptrdiff_t> (losses),
                          m_losses.end (), [&] (symbol each) {
                            return each < run.first_object;
                          }))
        {
          result.reset ();
          continue;
        }

      std::vector<formula> bounds;
      for (const recursion::slot &each : run.slots)
        if (!each.changes && !POINTER_TYPE_P (each.type))
          bounds.push_back (each.first);
      invariants known (m_atoms, variables, bounds, calls);
      std::vector<access> &accesses = m_found.accesses;
      known.find (accesses.data () + deep, accesses.data () + accesses.size ());
      for (size_t i = first; i < accesses.size (); i++)
        if (access &each = accesses[i];
            !known.tighten (each, i >= deep, anchors[i >= deep]) && i >= deep)
          for (const formula &guard : known.guards_for (&each))
            each.guards.push_back (guard);
      for (size_t i = deep_call; i < m_found.task_calls.size (); i++)
        for (const formula &guard : known.guards_for (nullptr))
          m_found.task_calls[i].guards.push_back (guard);
    }

  m_recursions.resize (open);
  if (result && !run.is_lost)
    return result;
  /* Drop the accesses of the abandoned recursion, except those that the task's
     own pragmas state.  */
  m_found.accesses.erase (std::remove_if (m_found.accesses.begin ()
                                              + static_cast<ptrdiff_t> (first),
                                          m_found.accesses.end (),
                                          [&] (const access &each) {
                                            return !each.is_stated
                                                   || m_calls.size () > 1;
                                          }),
                          m_found.accesses.end ());
  if (m_calls.size () == 1)
    m_stated = m_found.stated;
  m_jumps.resize (jumps);
  m_here = std::move (run.entry);
  return {};
}

}

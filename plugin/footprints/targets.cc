/* Which shared memory a pointer may lead to, once the interpreter has finished.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/targets.h"

namespace starpu_gcc::footprints
{

namespace
{

constexpr size_t most_targets = 32;
constexpr int most_steps = 2000;

class target_search
{
public:
  explicit target_search (findings &found)
      : m_found (found), m_atoms (found.atoms)
  {
  }

  void
  add (const target &pointer)
  {
    symbol base = m_atoms.base (pointer.address);
    if (pointer.address.as_constant ())
      return;
    if (!base || ++*m_steps > most_steps || targets.size () > most_targets)
      return add_anywhere ();
    atom described = m_atoms[base];
    target offset = pointer;
    offset.address = pointer.address - formula::of (base);
    switch (described.code)
      {
      case op::object:
        m_objects.insert (base);
        return;
      case op::select:
        for (int arm : { 1, 2 })
          {
            target chosen = offset;
            chosen.address = described.operands[arm] + offset.address;
            chosen.guards.push_back (
                arm == 1 ? described.operands[0]
                         : m_atoms.negation (described.operands[0]));
            if (described.operands[arm] != 0)
              add (chosen);
          }
        return;
      case op::array:
      case op::load:
        return add_derived (described, offset);
      case op::choice:
        return add_choice (base, offset);
      default:
        targets.push_back (pointer);
      }
  }

  std::vector<target> targets;

private:
  void
  add_anywhere ()
  {
    if (!std::exchange (m_has_anywhere, true))
      targets.push_back ({ m_atoms.unknown (), {}, false });
  }

  target_search
  nested () const
  {
    target_search inner (m_found);
    inner.m_steps = m_steps;
    inner.m_open = m_open;
    inner.m_changing = m_changing;
    inner.m_loads = m_loads;
    inner.m_chains = m_chains;
    return inner;
  }

  /* Add VALUE, which was a pointer at some other time, with OFFSET.  What has
     varied since rank CHANGING says nothing of now.  */
  void
  add_earlier (const formula &value, target offset, symbol changing)
  {
    formula pointer = m_atoms.expand (value);
    formula base = formula::of (m_atoms.base (pointer));
    if (pointer.as_constant ())
      return;
    if (!m_atoms.base (pointer))
      return add_anywhere ();
    offset.is_certain = false;
    offset.address
        = base + offset.address
          + (m_atoms.rank (pointer - base) >= changing ? m_atoms.unknown ()
                                                       : pointer - base);
    size_t first = targets.size ();
    symbol outer = std::exchange (m_changing, std::min (m_changing, changing));
    add (offset);
    m_changing = outer;
    if (m_atoms.rank (base) < changing)
      return;
    for (size_t i = first; i < targets.size (); i++)
      {
        target &found = targets[i];
        found.guards = offset.guards;
        formula own = formula::of (m_atoms.base (found.address));
        if (m_atoms.rank (own) >= changing)
          found.address = m_atoms.unknown ();
        else if (m_atoms.rank (found.address - (offset.address - base))
                 >= changing)
          found.address = own + m_atoms.unknown ();
      }
  }

  /* Add the pointers that the OBJECTS may hold.  */
  void
  add_contents (const std::set<symbol> &objects, const target &offset)
  {
    std::set<formula> values;
    for (symbol each : objects)
      {
        const object_facts &facts = m_found.objects[each];
        values.insert (facts.contents.begin (), facts.contents.end ());
        if (facts.has_escaped)
          values.insert (m_found.pool.begin (), m_found.pool.end ());
      }
    for (const formula &each : values)
      add_earlier (each, offset, atom_table::oldest_rank);
  }

  /* The base is DERIVED from an address, which may itself be one of
     several.  */
  void
  add_derived (const atom &derived, const target &offset)
  {
    target_search inner = nested ();
    inner.m_loads += derived.code == op::load;
    inner.add ({ derived.operands[0], offset.guards, offset.is_certain });
    for (const target &each : inner.targets)
      {
        if (!m_atoms.base (each.address))
          {
            add_anywhere ();
            continue;
          }
        atom changed = derived;
        changed.operands[0] = each.address;
        /* An array's size was loaded through the same choice of pointers, so
           the size is dropped when the pointer is replaced.  */
        formula base = changed.code == op::array
                               && each.address != derived.operands[0]
                               && !changed.decl
                           ? each.address
                           : m_atoms.make (changed);
        targets.push_back (
            { base + offset.address, each.guards, each.is_certain });
      }
    if (derived.code == op::array)
      m_objects.insert (inner.m_objects.begin (), inner.m_objects.end ());
    else
      add_contents (inner.m_objects, offset);
  }

  /* Add what the pointers that INNER has found lead to, however far.  */
  void
  add_reachable (target_search &inner)
  {
    for (size_t count = 0; count != inner.m_objects.size ();)
      {
        count = inner.m_objects.size ();
        inner.add_contents (std::set (inner.m_objects), { 0, {}, false });
      }
    if (!inner.targets.empty ())
      add_anywhere ();
    m_objects.insert (inner.m_objects.begin (), inner.m_objects.end ());
  }

  void
  add_choice (symbol name, target offset)
  {
    atom choice = m_atoms[name];
    if (choice.lows.empty ())
      return add_anywhere ();
    /* A choice that leads back to itself adds nothing, unless it has moved
       on, or is met in an earlier iteration of a loop further out.  */
    if (auto found = m_open.find (name); found != m_open.end ())
      {
        const open_choice &open = found->second;
        if (m_loads > open.loads)
          {
            m_chains->insert (name);
            return;
          }
        bool is_same
            = open.offset == offset.address || is_unbounded (open.offset);
        if (is_same && m_changing >= open.changing)
          return;
        if (open.offset != offset.address)
          offset.address = m_atoms.unknown ();
      }
    auto outer = m_open;
    m_open[name] = { offset.address,
                     choice.detail == of_values
                         ? std::min<symbol> (m_changing, choice.parameter)
                         : atom_table::oldest_rank,
                     m_loads };
    if (choice.detail == of_contents)
      add_contents ({ choice.lows[0].as_symbol () }, offset);
    else if (choice.detail == of_values)
      for (const formula &each : choice.lows)
        add_earlier (each, offset, choice.parameter);
    if ((choice.detail != of_contents && choice.detail != of_values)
        || m_chains->count (name))
      {
        target_search inner = nested ();
        for (const formula &each : choice.lows)
          inner.add_earlier (each, { m_atoms.unknown (), {}, false },
                             atom_table::oldest_rank);
        if (choice.detail == of_anything)
          {
            for (const target &each : std::exchange (inner.targets, {}))
              if (const atom &root = m_atoms[m_atoms.root (each.address)];
                  root.leads_further || !m_atoms.base (each.address))
                add_anywhere ();
              else
                targets.push_back (each);
          }
        add_reachable (inner);
      }
    m_open = std::move (outer);
  }

  bool
  is_unbounded (const formula &offset)
  {
    return std::any_of (offset.terms ().begin (), offset.terms ().end (),
                        [this] (const formula::term &each) {
                          const atom &part = m_atoms[each.factors[0]];
                          return each.factors[0] && !each.factors[1]
                                 && part.code == op::unknown
                                 && part.range.least == INT64_MIN
                                 && part.lows.empty ();
                        });
  }

  findings &m_found;
  atom_table &m_atoms;
  std::set<symbol> m_objects;

  /* The oldest loop whose earlier iterations the search has gone back to,
     and the number of loads that it has gone through.  */
  symbol m_changing = INT32_MAX;
  int m_loads = 0;

  /* The choices that are being followed, as each was entered.  */
  struct open_choice
  {
    formula offset;
    symbol changing;
    int loads;
  };
  std::map<symbol, open_choice> m_open;

  /* Those that are loaded through themselves, as in `p = p->next'.  */
  std::shared_ptr<std::set<symbol>> m_chains
      = std::make_shared<std::set<symbol>> ();
  bool m_has_anywhere = false;
  std::shared_ptr<int> m_steps = std::make_shared<int> (0);
};

}

std::vector<target>
targets_of (findings &found, const formula &address)
{
  target_search search (found);
  search.add ({ address, {}, true });
  return std::move (search.targets);
}

}

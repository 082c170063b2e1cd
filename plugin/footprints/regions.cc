/* Summing an access up over its loops, as a region.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/regions.h"

#include "footprints/effects.h"
#include "footprints/targets.h"
#include "generic/cxx.h"
#include "library/types.h"

namespace starpu_gcc::footprints
{

namespace
{

/* Only so many of an access's guards are looked at: the outermost and the
   innermost.  */
constexpr size_t most_guards = 40;

/* The lister runs at most so many iterations of a loop.  */
constexpr int64_t longest_enumeration = int64_t{ 1 } << 22;

/* Whether a pragma states the accesses through the pointer NAME, around MADE.
   A member is the same in every element of an array.  */
bool
is_replaced (const access &made, const std::string &name)
{
  auto plain = [] (std::string text) {
    for (size_t at; (at = text.find ("[].")) != std::string::npos;)
      text.replace (at, 3, "->");
    return text;
  };
  return std::any_of (made.replaced.begin (), made.replaced.end (),
                      [&] (const std::string &each) {
                        return plain (each) == plain (name)
                               || each == name + "[]";
                      });
}

/* A divided by B, if both are single terms and that is one too.  */
std::optional<formula>
ratio (formula a, const formula &b)
{
  const formula::term &divisor = b.terms ()[0];
  for (symbol factor : divisor.factors)
    if (factor)
      a = extract (a, factor);
  return a == 0 ? std::nullopt : a.exactly_divided (divisor.coefficient);
}

}

/* One way to bound an access.  */
struct summarizer::attempt
{
  const access &made;
  formula address;
  std::vector<formula> guards;
  /* Whether no guard has been left out.  */
  bool is_whole;
  /* The variables that the lister is to loop over, oldest first.  */
  std::set<symbol> enumerated;
  std::map<symbol, symbol> indexes{};
};

summarizer::summarizer (const task &owner, findings &found)
    : m_owner (owner), m_found (found), m_atoms (found.atoms)
{
  for (const access &each : found.accesses)
    if (formula at = m_atoms.flatten (m_atoms.expand (each.address));
        (each.writes || (each.flags & STARPU_GCC_IS_ATOMIC)) && !each.cell
        && each.shape == STARPU_GCC_BYTES && each.width.as_constant ()
        && m_atoms.rank (at) == 0)
      m_written.insert (
          { at - at.constant_term (),
            { at.constant_term (),
              at.constant_term () + *each.width.as_constant () - 1 } });
}

/* The lister's value for the load NAME.  That is the load itself, unless the
   body changes the memory that it reads.  */
std::optional<formula>
summarizer::settle_load (symbol name)
{
  atom load = m_atoms[name];
  if (load.rank != 0)
    return {};
  int64_t offset = load.operands[0].constant_term ();
  auto [first, last] = m_written.equal_range (load.operands[0] - offset);
  if (std::any_of (first, last, [&] (auto &each) {
        return each.second.least < offset + load.bits / 8
               && offset <= each.second.most;
      }))
    {
      atom changing{ op::unknown };
      changing.rank = atom_table::oldest_rank;
      changing.range = load.range;
      auto [known, is_new] = m_changing.try_emplace (name);
      return is_new ? known->second = formula::of (m_atoms.add (changing))
                    : known->second;
    }
  load.detail = 0;
  return m_atoms.make (load);
}

bounds
summarizer::make_bounds (const std::map<symbol, symbol> &indexes)
{
  bounds known (m_atoms, atom_table::oldest_rank);
  known.replacement = [this, indexes] (symbol name) -> std::optional<formula> {
    if (auto found = indexes.find (name); found != indexes.end ())
      return formula::of (found->second);
    return m_atoms[name].code == op::load ? settle_load (name) : std::nullopt;
  };
  return known;
}

std::optional<formula>
summarizer::settle (const formula &value)
{
  bounds known = make_bounds ({});
  formula settled = known.settle (m_atoms.expand (value));
  return known.varies (settled) ? std::nullopt : std::optional (settled);
}

/* Add the leaves that make VALUE vary to VARIABLES, with those of the loads in
   their bounds.  The result is whether the lister could loop over them.  */
bool
summarizer::collect_variables (const formula &value,
                               std::set<symbol> &variables)
{
  bool is_possible = true;
  m_atoms.visit (value, [&] (symbol name) {
    atom each = m_atoms[name];
    if (each.rank == 0 || !each.operands.empty ())
      return each.rank != 0;
    is_possible &= !each.is_pointer;
    if (!each.is_pointer && variables.insert (name).second)
      for (const std::vector<formula> *limits : { &each.lows, &each.highs })
        for (const formula &limit : *limits)
          m_atoms.visit (m_atoms.expand (limit), [&] (symbol inner) {
            if (m_atoms[inner].code == op::load)
              is_possible &= collect_variables (formula::of (inner), variables);
            return true;
          });
    return false;
  });
  return is_possible;
}

/* Add the addresses of the loads in VALUE, and in the bounds of its variables,
   to LOADS.  */
void
summarizer::collect_loads (const formula &value, std::set<formula> &loads,
                           std::set<symbol> &counters)
{
  m_atoms.visit (value, [&] (symbol name) {
    atom each = m_atoms[name];
    if (each.code == op::load)
      loads.insert (each.operands[0]);
    if (each.code != op::choice && each.operands.empty ()
        && counters.insert (name).second)
      for (const std::vector<formula> *limits : { &each.lows, &each.highs })
        for (const formula &limit : *limits)
          collect_loads (m_atoms.expand (limit), loads, counters);
    return true;
  });
}

/* Give MADE a loop for each variable that TRIED enumerates.  */
bool
summarizer::enumerate (attempt &tried, region &made)
{
  for (symbol variable : tried.enumerated)
    {
      bounds known = make_bounds (tried.indexes);
      /* Guards that depend on newer variables cannot bound this one, because
         the lister's loop for it is outside theirs.  */
      for (const formula &each : tried.guards)
        if (m_atoms.rank (each) <= variable)
          known.add_condition (known.settle (each));
      std::optional<formula> first = known.lower (formula::of (variable));
      std::optional<formula> last = known.upper (formula::of (variable));
      if (!first || !last)
        return false;
      known.assume (m_atoms.at_least (*first + longest_enumeration, *last));
      auto [index, is_new] = m_indexes.try_emplace (variable);
      if (is_new)
        {
          index->second = m_atoms.add ({ op::index });
          m_atoms[index->second].name = std::string (
              1, static_cast<char> ('i' + tried.indexes.size () % 16));
        }
      if (!tried.is_whole)
        for (test &each : known.tests)
          each.is_sure = false;
      made.loops.push_back ({ known.tests, index->second, *first, *last });
      tried.is_whole &= known.is_exact && known.is_tight;
      tried.indexes[variable] = index->second;
    }
  return true;
}

/* Fill in the address and the dimensions of MADE, which has the width of one
   access at ADDRESS.  */
bool
summarizer::split_dimensions (bounds &known, const formula &address,
                              region &made)
{
  /* For each stride, the part of the address that varies with that stride.  */
  std::map<formula, formula> axes;
  for (const formula::term &each : address.terms ())
    {
      formula::term stride = each;
      formula::term moving = { each.factors, each.coefficient < 0 ? -1 : 1 };
      stride.coefficient *= moving.coefficient;
      for (size_t i = 0; i < each.factors.size (); i++)
        (m_atoms[each.factors[i]].rank ? stride : moving).factors[i] = 0;
      if (formula index = formula_of (moving); index.as_constant ())
        made.address = made.address + formula_of (each);
      else
        axes[formula_of (stride)] = axes[formula_of (stride)] + index;
    }

  /* A block's number and a position in the block are one axis, if one bound
     cuts both short.  */
  auto are_related = [&] (const std::pair<const formula, formula> &a,
                          const std::pair<const formula, formula> &b) {
    for (const formula::term &x : a.second.terms ())
      for (const formula::term &y : b.second.terms ())
        if (known.are_related (x.factors[0], a.first.scaled (x.coefficient),
                               y.factors[0], b.first.scaled (y.coefficient)))
          return true;
    return false;
  };
  for (auto outer = axes.begin (); outer != axes.end ();)
    {
      auto inner = std::find_if (axes.begin (), axes.end (), [&] (auto &each) {
        return each.first != outer->first && ratio (outer->first, each.first)
               && are_related (*outer, each);
      });
      if (inner == axes.end ())
        {
          ++outer;
          continue;
        }
      inner->second = inner->second
                      + m_atoms.times (*ratio (outer->first, inner->first),
                                       outer->second);
      outer = axes.erase (outer);
    }

  bool has_only_counters = true;
  for (const auto &[stride, index] : axes)
    {
      std::optional<formula> first = known.lower (index);
      std::optional<formula> last = known.upper (index);
      if (!first || !last)
        return false;
      for (const formula::term &each : index.terms ())
        has_only_counters &= m_atoms[each.factors[0]].code == op::counter
                             || m_atoms[each.factors[1]].code == op::counter;
      made.address = made.address + m_atoms.times (stride, *first);
      made.dimensions.push_back ({ *last - *first + 1, stride });
    }
  if (!has_only_counters)
    known.is_exact = false;

  /* Fold a dimension into the width if its runs of bytes touch or overlap.  */
  for (size_t i = 0; i < made.dimensions.size ();)
    if (auto [count, stride] = made.dimensions[i];
        count == 1 || stride == made.width
        || (stride.as_constant ()
            && *stride.as_constant () <= made.least_width))
      {
        made.width = made.width + m_atoms.times (count - 1, stride);
        made.least_width
            = made.width.as_constant ().value_or (made.least_width);
        made.dimensions.erase (made.dimensions.begin ()
                               + static_cast<ptrdiff_t> (std::exchange (i, 0)));
      }
    else
      i++;
  return true;
}

std::optional<region>
summarizer::try_bounding (attempt tried)
{
  region made{ tried.made.shape, tried.made.writes, tried.made.flags };
  if (!enumerate (tried, made))
    return {};
  bounds known = make_bounds (tried.indexes);
  known.is_exact = tried.is_whole;
  for (const formula &each : tried.guards)
    known.add_condition (known.settle (each));
  formula address = known.settle (tried.address);
  formula width = known.settle (m_atoms.expand (tried.made.width));
  if (!known.varies (address) || made.shape != STARPU_GCC_BYTES)
    known.is_tight = true;
  if (made.shape == STARPU_GCC_C_STRING && known.varies (width))
    width = INT64_MAX;
  std::optional<formula> widest = known.upper (width);
  if (!widest || (made.shape != STARPU_GCC_BYTES && known.varies (address)))
    return {};
  made.width = *widest;
  made.least_width = widest->as_constant ().value_or (0);
  made.is_reached = known.is_exact;
  if (!split_dimensions (known, address, made))
    return {};
  made.is_reached &= known.is_exact;

  /* The size of a block cannot be asked for unless it is one.  */
  if (made.shape == STARPU_GCC_HEAP_BLOCK && !made.is_reached)
    return {};
  if (made.is_reached && tried.made.is_certain)
    made.flags |= STARPU_GCC_EXISTS | (known.is_tight ? STARPU_GCC_IS_SURE : 0);
  else if (!made.is_reached && !tried.made.is_stated)
    made.flags &= ~STARPU_GCC_EXISTS;
  made.tests = known.tests;
  for (const region::enumeration &loop : made.loops)
    for (const test &each : loop.tests)
      made.tests.erase (
          std::remove (made.tests.begin (), made.tests.end (), each),
          made.tests.end ());
  return made;
}

/* The region of MADE at ADDRESS, under GUARDS, if it has bounds.  */
std::optional<region>
summarizer::bound (const access &made, const formula &address,
                   const std::vector<formula> &guards)
{
  std::set<symbol> enumerated;
  symbol root = m_atoms.root (address);
  if (!collect_variables (made.shape == STARPU_GCC_BYTES
                              ? formula::of (root)
                              : m_atoms.flatten (address),
                          enumerated)
      || (!root && made.shape < STARPU_GCC_FILE))
    return {};
  if (made.width.newest_symbol () && made.shape == STARPU_GCC_BYTES
      && !collect_variables (m_atoms.expand (made.width), enumerated))
    return {};

  /* A guard is not worth waiting for a value, unless a bound needs that too, or
     it may keep all calls from taking turns.  */
  std::set<formula> needed;
  std::set<symbol> variables;
  collect_loads (address, needed, variables);
  std::set<symbol> in_address = variables;
  for (const formula &each : guards)
    m_atoms.visit (each, [&] (symbol name) {
      if (m_atoms[name].code == op::counter)
        collect_loads (formula::of (name), needed, variables);
      return m_atoms[name].code != op::load;
    });
  bool is_common = made.shape >= STARPU_GCC_FILE
                   || made.shape == STARPU_GCC_HEAP_BLOCK || made.is_stated
                   || (made.writes && m_atoms[root].code == op::global
                       && m_atoms.rank (address) == 0);
  std::vector<formula> cheap;
  std::copy_if (guards.begin (), guards.end (), std::back_inserter (cheap),
                [&] (const formula &each) {
                  bool is_cheap = true;
                  m_atoms.visit (each, [&] (symbol name) {
                    const atom &part = m_atoms[name];
                    if (part.code != op::load)
                      return true;
                    const atom &from = m_atoms[m_atoms.root (part.operands[0])];
                    is_cheap &= needed.count (part.operands[0])
                                || (from.code == op::global
                                    && DECL_ARTIFICIAL (from.decl));
                    return false;
                  });
                  return is_cheap || is_common;
                });

  if (auto found
      = try_bounding ({ made, address, cheap, cheap.size () == guards.size (),
                        enumerated }))
    return found;
  if (cheap.size () != guards.size ())
    if (auto found = try_bounding ({ made, address, guards, true, enumerated }))
      return found;

  /* The lister may read each row's bounds, as of a sparse matrix, but not each
     element's index.  */
  size_t count = enumerated.size ();
  for (const formula &each : needed)
    if (!collect_variables (each, enumerated))
      return {};
  if (enumerated.size () == count)
    return {};
  bool has_inner_loop
      = std::any_of (in_address.begin (), in_address.end (), [&] (symbol each) {
          return m_atoms[each].code == op::counter && !enumerated.count (each)
                 && each > *enumerated.rbegin ();
        });
  if (!has_inner_loop)
    return {};
  return try_bounding (
      { made, address, cheap, cheap.size () == guards.size (), enumerated });
}

/* Whether VALUE depends on nothing but the arguments and globals' addresses. */
bool
summarizer::is_of_arguments (const formula &value)
{
  bool is_plain = true;
  m_atoms.visit (value, [&] (symbol name) {
    const atom &part = m_atoms[name];
    is_plain &= part.code == op::argument || part.code == op::global
                || (part.code > op::carried && part.code != op::load);
    return is_plain;
  });
  return is_plain;
}

/* Say of MADE what ORIGIN's ADDRESS tells.  */
void
summarizer::describe (region &made, const access &origin,
                      const formula &address)
{
  const atom &base = m_atoms[m_atoms.base (address)];
  const atom &root = m_atoms[made.root = m_atoms.root (address)];
  made.origin = &origin;
  made.name = !origin.member.empty () && made.shape != STARPU_GCC_ANYWHERE
                      && made.width == origin.width && made.dimensions.empty ()
                  ? origin.member
                  : base.name;
  if (made.name.empty ())
    made.name = made.shape == STARPU_GCC_HIDDEN_STATE ? "the C library's state"
                : made.shape == STARPU_GCC_FILE && address == 0 ? "stdin"
                : made.shape == STARPU_GCC_FILE && address == 1 ? "stdout"
                                                                : "a pointer";
  if (root.code == op::argument && made.shape < STARPU_GCC_TEXT
      && made.shape != STARPU_GCC_HEAP_BLOCK)
    if (const parameter &given = m_owner.parameters[root.parameter];
        given.is_buffer ()
        && static_cast<size_t> (root.detail) == given.pointer_offset)
      made.parameter = root.parameter;
  if (base.is_untracked || root.is_untracked)
    made.flags |= STARPU_GCC_IS_UNTRACKED;

  symbol first = made.root;
  while (m_atoms[first].code == op::load)
    first = m_atoms.root (m_atoms[first].operands[0]);
  bool is_owned
      = m_atoms[first].code == op::argument
        && m_owner.parameters[m_atoms[first].parameter].kind
               == STARPU_GCC_OBJECT
        && !borrows_memory (m_owner.parameters[m_atoms[first].parameter].type);
  if (is_owned || made.shape >= STARPU_GCC_FILE
      || (made.flags & STARPU_GCC_IS_ATOMIC))
    made.flags |= STARPU_GCC_IS_PER_RANK;
  if (root.is_valid && made.shape == STARPU_GCC_BYTES
      && made.dimensions.empty () && made.width.as_constant ()
      && (made.address - formula::of (made.root)).as_constant ())
    made.flags |= STARPU_GCC_EXISTS;
}

/* The least that is known to hold MADE, whatever its offset from the base of
   ADDRESS.  MADE is ORIGIN, or is an enclosure of that.  */
region
summarizer::enclosure (const access &made, const formula &address,
                       const std::vector<formula> &guards, const access &origin)
{
  symbol name = m_atoms.base (address);
  atom base = m_atoms[name];
  access whole = made;
  whole.is_certain = false;
  whole.shape = base.is_text ? STARPU_GCC_TEXT : STARPU_GCC_BYTES;
  std::optional<region> found;
  if (made.shape >= STARPU_GCC_FILE)
    {
      /* Whatever memory holds, a stream or a descriptor that is an argument is
         the same one.  */
      whole.shape = made.shape;
      std::vector<formula> plain;
      std::copy_if (
          guards.begin (), guards.end (), std::back_inserter (plain),
          [this] (const formula &each) { return is_of_arguments (each); });
      if (is_of_arguments (address))
        found = bound (whole, address, plain);
      if (!found && made.shape == STARPU_GCC_HIDDEN_STATE)
        {
          /* Writing the file system's state conflicts with every descriptor. */
          found = region{ STARPU_GCC_HIDDEN_STATE, true, made.flags };
          found->address = STARPU_GCC_FILES;
          found->width = 1;
        }
    }
  else if (made.shape == STARPU_GCC_TEXT
           || (made.shape == STARPU_GCC_HEAP_BLOCK && base.code != op::array))
    name = 0;
  else if (base.code == op::array)
    {
      whole.width = base.is_text ? 1 : base.operands[1];
      const formula &start = base.operands[base.is_text ? 2 : 0];
      region outer = enclosure (whole, start, guards, origin);
      if (!(found = bound (whole, start, guards)))
        {
          outer.name = outer.shape == STARPU_GCC_ANYWHERE && outer.parameter < 0
                           ? base.name
                           : outer.name;

          return outer;
        }

      found->fallback = std::make_shared<region> (outer);
      if (!base.decl || m_atoms[m_atoms.root (start)].is_valid)
        found->flags |= STARPU_GCC_EXISTS;
    }
  else if (base.code == op::global
           && int_size_in_bytes (TREE_TYPE (base.decl)) > 0
           && (!DECL_SIZE (base.decl)
               || tree_int_cst_equal (DECL_SIZE (base.decl),
                                      TYPE_SIZE (TREE_TYPE (base.decl)))))
    {
      found = region{ STARPU_GCC_BYTES, made.writes,
                      made.flags | STARPU_GCC_EXISTS };
      found->address = formula::of (name);
      found->width = found->least_width
          = int_size_in_bytes (TREE_TYPE (base.decl));
    }

  if (!found)
    {
      found = region{ STARPU_GCC_ANYWHERE, made.writes, made.flags };

      if (!name || made.shape >= STARPU_GCC_FILE)
        found->flags &= STARPU_GCC_IS_UNTRACKED | STARPU_GCC_IS_ATOMIC;
    }
  describe (*found, origin, address);
  if (made.shape >= STARPU_GCC_HEAP_BLOCK && made.shape != STARPU_GCC_C_STRING
      && found->shape == STARPU_GCC_ANYWHERE)
    found->parameter = -1;
  found->name = base.name.empty () ? found->name : base.name;
  return *found;
}

void
summarizer::add (const access &made, std::vector<region> &regions)
{
  formula address = m_atoms.expand (made.address);
  bool is_number = made.shape == STARPU_GCC_HIDDEN_STATE
                   || (made.shape == STARPU_GCC_FILE && made.width == 0);
  for (const target &each : is_number
                                ? std::vector{ target{ address, {}, true } }
                                : targets_of (m_found, address))
    {
      const atom &root = m_atoms[m_atoms.root (each.address)];
      const std::string &name = m_atoms[m_atoms.base (each.address)].name;
      /* A call has its own copy of a constant or an object parameter, so those
         bytes are not part of its footprint.  */
      starpu_gcc_kind kind = root.code == op::argument
                                 ? m_owner.parameters[root.parameter].kind
                                 : STARPU_GCC_VALUE;
      if ((kind == STARPU_GCC_CONSTANT || kind == STARPU_GCC_OBJECT)
          && made.shape == STARPU_GCC_BYTES)
        continue;
      if (!made.is_stated && made.shape < STARPU_GCC_FILE && !name.empty ()
          && is_replaced (made, name))
        continue;

      std::vector<formula> guards;
      for (size_t i = 0; i < made.guards.size (); i++)
        if (i < most_guards / 4 || made.guards.size () - i <= most_guards)
          guards.push_back (m_atoms.expand (made.guards[i]));
      guards.insert (guards.end (), each.guards.begin (), each.guards.end ());
      if (!each.is_certain || made.guards.size () > most_guards)
        guards.push_back (m_atoms.unknown_truth ());
      for (size_t i = 0; i < guards.size (); i++)
        while (m_atoms[guards[i].as_symbol ()].code == op::both)
          {
            std::vector<formula> parts
                = m_atoms[guards[i].as_symbol ()].operands;
            guards[i] = parts[0];
            guards.insert (guards.begin () + static_cast<ptrdiff_t> (i) + 1,
                           parts[1]);
          }

      bool is_thread_local = root.code == op::global
                             && DECL_THREAD_LOCAL_P (root.decl)
                             && made.shape <= STARPU_GCC_C_STRING;
      region outer = enclosure (
          made, is_thread_local ? m_atoms.flatten (each.address) : each.address,
          guards, made);
      std::optional<region> found
          = is_thread_local ? std::nullopt : bound (made, each.address, guards);
      if (!found)
        {
          if (!made.is_after_body || outer.shape != STARPU_GCC_ANYWHERE)
            regions.push_back (outer);
          continue;
        }
      /* A test that follows an assumption may be wrong.  */
      auto decisive = std::find_if (
          found->tests.begin (), found->tests.end (),
          [] (const test &one) { return one.truth == 0 || one.is_assumption; });
      if (decisive != found->tests.end () && !decisive->is_assumption)
        continue;
      describe (*found, made, each.address);
      found->is_confined
          = !(found->flags & STARPU_GCC_IS_SURE)
            && found->shape == STARPU_GCC_BYTES
            && outer.shape == STARPU_GCC_BYTES && outer.dimensions.empty ()
            && outer.loops == found->loops && !made.is_stated
            && std::none_of (outer.tests.begin (), outer.tests.end (),
                             [&] (const test &one) {
                               return one.is_assumption
                                      && !std::count (found->tests.begin (),
                                                      found->tests.end (), one);
                             });
      if (found->is_confined)
        found->flags |= outer.flags & STARPU_GCC_EXISTS;
      found->fallback = std::make_shared<region> (outer);
      regions.push_back (*found);
    }
}

}

/* What is known of the values in variables and in memory.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/memory.h"

namespace starpu_gcc::paths
{

namespace
{

/* Each branch copies them.  */
constexpr size_t most_cells = 160;
/* A store notes each word, and a vector type can have any size.  */
constexpr int64_t largest_cell = 64;
constexpr size_t most_alternatives = 4;
constexpr int word_bits = 2;

value_sort
sort_of (tree type)
{
  if (POINTER_TYPE_P (type))
    return value_sort::pointer;
  return INTEGRAL_TYPE_P (type) ? value_sort::integer : value_sort::real;
}

/* Whether different bases of these kinds, both exposed, may be one object.  */
bool
kinds_may_share (symbol_kind a, symbol_kind b)
{
  auto [low, high] = std::minmax (a, b);
  return high == symbol_kind::pointer
         || (high == symbol_kind::given
             && (low == symbol_kind::global || low == symbol_kind::given));
}

}

bool
memory::may_share (symbol a, symbol b)
{
  return m_symbols[a].exposed && m_symbols[b].exposed
         && kinds_may_share (m_symbols[a].kind, m_symbols[b].kind);
}

int
memory::last_change (symbol base, std::optional<int64_t> offset, int64_t size,
                     value_sort sort)
{
  auto index = static_cast<size_t> (sort);
  int last = std::max (m_all_changed,
                       (offset ? m_indexed : m_anywhere)[base][index]);
  if (offset)
    for (auto each = m_words.lower_bound ({ base, *offset >> word_bits });
         each != m_words.end ()
         && each->first
                <= cell_place{ base, (*offset + size - 1) >> word_bits };
         ++each)
      last = std::max (last, each->second[index]);
  if (!m_symbols[base].exposed)
    return last;
  for (const auto &[kind, changed] : m_kinds)
    if (kinds_may_share (kind, m_symbols[base].kind))
      last = std::max (last, changed[index]);
  return std::max (last, m_exposed_changed);
}

void
memory::note_holder (symbol base, const formula &value)
{
  if (!m_symbols.watched.base)
    return;
  if (m_symbols.is_derived (value))
    m_symbols.watched.holders.insert (base);
  if (symbol target = m_symbols.base (value))
    m_symbols.watched.targets[base].insert (target);
}

/* The object BASE may still hold VALUE, but no cell says so.  */
void
memory::note_forgotten (symbol base, const formula &value)
{
  if (!m_symbols.watched.base)
    return;
  if (m_symbols.is_watched (value))
    m_symbols.watched.forgotten.insert (base);
  if (symbol target = m_symbols.base (value))
    m_symbols.watched.adrift.insert (target);
}

/* SIZE bytes at OFFSET from BASE are read, and no cell has just those.  */
void
memory::note_guess (const cells &known, symbol base,
                    std::optional<int64_t> offset, int64_t size)
{
  if (!m_symbols.watched.base)
    return;
  m_symbols.watched.guessed.insert (base);
  for (auto each = known.lower_bound ({ base, INT64_MIN });
       each != known.end () && each->first.first == base; ++each)
    if (int64_t start = each->first.second;
        !offset
        || (start < *offset + size && *offset < start + each->second->size))
      note_forgotten (base, each->second->value);
}

formula
memory::load (const cells &known, const formula &address, tree type)
{
  symbol base = m_symbols.base (address);
  if (!base)
    return m_symbols.anything (type);
  std::optional<int64_t> offset = (address - formula::of (base)).as_constant ();
  int64_t size = int_size_in_bytes (type);
  value_sort sort = sort_of (type);
  bool is_volatile = TYPE_VOLATILE (type) || TYPE_ATOMIC (type);
  auto found = offset ? known.find ({ base, *offset }) : known.end ();
  if (!is_volatile && found != known.end () && found->second->size == size
      && found->second->sort == sort)
    return found->second->value;
  note_guess (known, base, offset, size);
  if (is_volatile || found != known.end ())
    return m_symbols.anything (type);

  int changed = last_change (base, offset, size, sort);
  symbol_kind from = m_symbols[base].kind;
  symbol_kind kind = symbol_kind::number;
  if (sort == value_sort::pointer)
    kind
        = !changed
                  && (from == symbol_kind::given || from == symbol_kind::global)
              ? symbol_kind::given
              : symbol_kind::pointer;
  return m_symbols.result (kind, MEM_REF, { address, size, changed }, type);
}

std::optional<formula>
memory::pointer_at (const cells &known, const formula &address)
{
  auto found
      = known.find ({ m_symbols.base (address), address.constant_term () });
  if (found == known.end () || found->second->sort != value_sort::pointer)
    return {};
  return found->second->value;
}

void
memory::note_store (cells &known, symbol base, std::optional<int64_t> offset,
                    int64_t size, value_sort sort)
{
  auto index = static_cast<size_t> (sort);
  m_anywhere[base][index] = ++m_now;
  if (offset)
    for (int64_t word = *offset >> word_bits;
         word <= (*offset + size - 1) >> word_bits; word++)
      m_words[{ base, word }][index] = m_now;
  else
    m_indexed[base][index] = m_now;

  bool exposed = m_symbols[base].exposed;
  if (exposed)
    m_kinds[m_symbols[base].kind][index] = m_now;
  for (auto each
       = exposed ? known.begin () : known.lower_bound ({ base, INT64_MIN });
       each != known.end () && (exposed || each->first.first == base);)
    {
      auto [owner, start] = each->first;
      const cell &old = *each->second;
      /* The check is told of a store that may reach a watched value from
         another base.  */
      bool changes = old.sort == sort
                     && (owner == base
                         || (may_share (owner, base)
                             && !m_symbols.is_watched (old.value)));
      if (owner == base && offset)
        changes = start < *offset + size && *offset < start + old.size;
      if (changes && !(offset == start && size == old.size))
        note_forgotten (owner, old.value);
      each = changes ? known.erase (each) : std::next (each);
    }
}

void
memory::note_loss (const cells::value_type &lost)
{
  note_forgotten (lost.first.first, lost.second->value);
  if (lost.second->implied)
    return;
  auto [base, offset] = lost.first;
  auto index = static_cast<size_t> (lost.second->sort);
  m_anywhere[base][index] = m_words[{ base, offset >> word_bits }][index]
      = ++m_now;
}

void
memory::store (cells &known, const formula &address, tree type,
               const formula &value)
{
  symbol base = m_symbols.base (address);
  if (!base)
    return clobber_exposed (known);
  std::optional<int64_t> offset = (address - formula::of (base)).as_constant ();
  int64_t size = int_size_in_bytes (type);
  if (offset
      && (*offset > INT32_MAX || *offset < INT32_MIN || size > largest_cell))
    offset.reset ();
  note_store (known, base, offset, size, sort_of (type));
  note_holder (base, value);
  if (!offset)
    return note_forgotten (base, value);
  if (known.size () >= most_cells)
    {
      /* Numbers are the lesser loss.  */
      auto lost = std::find_if (
          known.begin (), known.end (), [] (const cells::value_type &each) {
            return each.second->sort != value_sort::pointer;
          });
      lost = lost == known.end () ? known.begin () : lost;
      note_loss (*lost);
      known.erase (lost);
    }
  known[{ base, *offset }]
      = std::make_shared<cell> (cell{ value, size, sort_of (type) });
}

void
memory::imply (cells &known, const formula &address, const formula &value)
{
  symbol base = m_symbols.base (address);
  if (auto offset = (address - formula::of (base)).as_constant ();
      base && offset && known.size () < most_cells)
    known.try_emplace (
        { base, *offset },
        std::make_shared<cell> (cell{ value, int_size_in_bytes (ptr_type_node),
                                      value_sort::pointer, true }));
}

void
memory::clobber_numbers (cells &known, const formula &address)
{
  symbol base = m_symbols.base (address);
  if (!base)
    return clobber_exposed (known);
  note_store (known, base, {}, 0, value_sort::integer);
  note_store (known, base, {}, 0, value_sort::real);
}

void
memory::clobber (cells &known, const formula &address)
{
  clobber_numbers (known, address);
  if (symbol base = m_symbols.base (address))
    note_store (known, base, {}, 0, value_sort::pointer);
}

template <typename Predicate>
void
memory::forget_if (cells &known, Predicate is_forgotten)
{
  for (auto each = known.begin (); each != known.end ();)
    if (is_forgotten (*each))
      {
        note_forgotten (each->first.first, each->second->value);
        each = known.erase (each);
      }
    else
      ++each;
}

void
memory::clobber_exposed (cells &known)
{
  m_exposed_changed = ++m_now;
  forget_if (known, [&] (const cells::value_type &each) {
    return m_symbols[each.first.first].exposed
           && !m_symbols.is_watched (each.second->value);
  });
}

void
memory::clobber_all (cells &known, bool keeps_watched)
{
  m_all_changed = ++m_now;
  forget_if (known, [&] (const cells::value_type &each) {
    return !keeps_watched || !m_symbols.is_watched (each.second->value);
  });
}

void
memory::end_life (cells &known, symbol object)
{
  known.erase (known.lower_bound ({ object, INT64_MIN }),
               known.upper_bound ({ object, INT64_MAX }));
}

/* The bases that a pointer is one of, if it is A or B and they are few.  */
std::set<symbol>
memory::alternatives (const formula &a, const formula &b)
{
  std::set<symbol> all;
  for (symbol each : { a.as_symbol (), b.as_symbol () })
    if (const symbol_facts &described = m_symbols[each];
        !described.alternatives.empty ())
      all.insert (described.alternatives.begin (),
                  described.alternatives.end ());
    else if (described.is_address () && described.kind != symbol_kind::pointer)
      all.insert (each);
    else
      return {};
  if (all.size () > most_alternatives)
    all.clear ();
  return all;
}

bool
memory::merge (cells &known, const cells &other, const join_function &join,
               bool by_derived)
{
  auto lose = [&] (const cells::value_type &each) {
    note_loss (each);
    if (by_derived)
      m_symbols.watched.forgotten.insert (each.first.first);
  };
  for (const cells::value_type &each : other)
    if (!known.count (each.first))
      lose (each);

  /* With JOIN, pointers that are equal on both paths stay so.  This has, for a
     pointer in KNOWN, the one in OTHER and what stands for both.  */
  std::map<formula, std::pair<formula, formula>> widened;
  bool lost = false;
  for (auto each = known.begin (); each != known.end ();)
    {
      const cell &own = *each->second;
      auto found = other.find (each->first);
      const cell *theirs
          = found == other.end () ? nullptr : found->second.get ();
      if (theirs && (theirs == &own || theirs->value == own.value))
        ++each;
      else if (std::optional<formula> joined
               = join && theirs && theirs->size == own.size
                     ? join (own.value, theirs->value)
                     : std::nullopt)
        {
          lost |= *joined != own.value;
          note_holder (each->first.first, *joined);
          each++->second
              = std::make_shared<cell> (cell{ *joined, own.size, own.sort });
        }
      else if (symbol base = m_symbols.base (own.value);
               theirs && base && base == m_symbols.base (theirs->value))
        {
          formula anywhere = formula::of (base) + m_symbols.fresh ({});
          auto twin
              = widened.try_emplace (own.value, theirs->value, anywhere).first;
          bool stays_equal = join && twin->second.first == theirs->value;
          lost |= !own.widened || (join && !stays_equal);
          each++->second = std::make_shared<cell> (
              cell{ stays_equal ? twin->second.second : anywhere, own.size,
                    own.sort, false, true });
        }
      else if (std::set<symbol> either
               = theirs ? alternatives (own.value, theirs->value)
                        : std::set<symbol> ();
               !either.empty ())
        {
          lost |= either != m_symbols[own.value.as_symbol ()].alternatives;
          for (const cell *one : { &own, theirs })
            note_forgotten (each->first.first, one->value);
          symbol_facts described{ symbol_kind::pointer };
          described.alternatives = std::move (either);
          each++->second = std::make_shared<cell> (
              cell{ m_symbols.fresh (described), own.size, own.sort });
        }
      else
        {
          lost |= !own.implied;
          lose (*each);
          if (theirs)
            note_loss (*found);
          each = known.erase (each);
        }
    }
  return lost;
}

}

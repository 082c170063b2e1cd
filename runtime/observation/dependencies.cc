/* Which calls must follow which.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/dependencies.h"

namespace starpu_gcc::observation
{

namespace
{

constexpr size_t most_cells = size_t{ 1 } << 16;

/* Of the settled STEPS from index FIRST on, keep only the one with the longest
   chain.  */
void
drop_settled (std::vector<step_pointer> &steps, size_t first)
{
  auto begin = steps.begin () + static_cast<ptrdiff_t> (first);
  const step *longest
      = std::max_element (begin, steps.end (), [] (auto &a, auto &b) {
          return a->longest.whole ().duration < b->longest.whole ().duration;
        })->get ();
  steps.erase (std::remove_if (begin, steps.end (),
                               [=] (const step_pointer &each) {
                                 return each->is_settled
                                        && each.get () != longest;
                               }),
               steps.end ());
  steps.reserve (2 * steps.size ());
}

}

void
step_list::append (const step_pointer &added, size_t first)
{
  if (!m_many && !m_only.get ())
    {
      m_only = added;
      return;
    }
  if (!m_many)
    {
      m_many = std::make_unique<std::vector<step_pointer>> ();
      m_many->reserve (4);
      m_many->push_back (std::move (m_only));
    }
  if (size () == m_many->capacity () && size () > first + 1
      && added->number > calls_with_all_links)
    drop_settled (*m_many, first);
  m_many->push_back (added);
}

void
step_list::clear ()
{
  m_only = {};
  if (m_many)
    m_many->clear ();
}

step_list
step_list::copy () const
{
  step_list result;
  for (const step_pointer &each : *this)
    result.append (each, result.size ());
  return result;
}

void
dependencies::cell::add_use (const step_pointer &user, int mode,
                             const buffer_use &use, explainer &explain)
{
  bool commutes = mode == STARPU_GCC_COMMUTE;
  /* The readers follow the writers, and so can stand for them.  */
  if ((commutes || mode == STARPU_GCC_REDUCE) && readers.size () > 0)
    {
      std::swap (writers, readers);
      readers.clear ();
      commuting = writers.size ();
      written = read;
    }
  /* A reduction works on a copy, which is merged afterwards.  */
  if (mode == STARPU_GCC_REDUCE)
    {
      written = use;
      return writers.append (user, commuting);
    }

  cause why = writers.size () > 0 ? explain (use, written) : cause ();
  std::for_each_n (
      writers.begin (), commutes ? commuting : writers.size (),
      [&] (const step_pointer &writer) { user->follow (writer, why, true); });
  (mode == STARPU_GCC_READ ? read : written) = use;
  if (commutes)
    {
      if (writers.size () > commuting)
        user->follow (writers.end ()[-1], why, false);
      return writers.append (user, commuting);
    }
  if (mode == STARPU_GCC_READ)
    readers.append (user, 0);
  else
    {
      if (readers.size () > 0)
        why = explain (use, read);
      for (const step_pointer &reader : readers)
        user->follow (reader, why, true);
      readers.clear ();
      writers.clear ();
      writers.append (user, 0);
    }
  commuting = writers.size ();
}

/* Find or make a cell that begins with RANGE, and does not go beyond it.  */
dependencies::cell &
dependencies::first_cell_of (byte_range range)
{
  cell *next = m_cells.first_in (range);
  if (!next || next->range.begin > range.begin)
    return m_cells.insert (
        { range.begin, next ? next->range.begin : range.end });

  bool starts_before = next->range.begin < range.begin;
  if (!starts_before && next->range.end <= range.end)
    return *next;
  uintptr_t cut = starts_before ? range.begin : range.end;
  cell &lower
      = m_cells.insert ({ std::exchange (next->range.begin, cut), cut });
  lower.writers = next->writers.copy ();
  lower.readers = next->readers.copy ();
  lower.commuting = next->commuting;
  lower.written = next->written;
  lower.read = next->read;
  return starts_before ? first_cell_of (range) : lower;
}

void
dependencies::add_use (const step_pointer &user, byte_range range, int mode,
                       const buffer_use &use)
{
  if (m_cells.size () > most_cells)
    {
      m_cells.clear ();
      m_has_forgotten = true;
    }
  bool replaces = mode == STARPU_GCC_WRITE || mode == STARPU_GCC_READ_WRITE;
  for (byte_range left = range; !left.empty ();)
    {
      cell &part = first_cell_of (left);
      part.add_use (user, mode, use, m_explain);
      left.begin = part.range.end;
      /* A write leaves all the cells of RANGE alike, so merge them into
         one.  */
      if (replaces && left.empty ())
        part.range = range;
      else if (replaces)
        m_cells.erase (part);
    }
}

void
dependencies::add_copy (const step_pointer &reader, const buffer_use &use)
{
  m_cells.for_each_in (use.whole, [&] (const cell &part) {
    for (const step_pointer &writer : part.writers)
      reader->follow (writer, m_explain (use, part.written), true);
  });
}

void
dependencies::follow_users (const step_pointer &later, byte_range range,
                            bool with_readers, cause why)
{
  m_cells.for_each_in (range, [&] (const cell &part) {
    for (const step_pointer &writer : part.writers)
      later->follow (writer, why, true);
    if (with_readers)
      for (const step_pointer &reader : part.readers)
        later->follow (reader, why, true);
  });
}

void
dependencies::forget (byte_range range)
{
  while (cell *part = m_cells.first_in (range))
    m_cells.erase (first_cell_of (
        { std::max (part->range.begin, range.begin), range.end }));
}

}

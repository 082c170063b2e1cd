/* Which calls must follow which, and the longest chain of them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "dependencies.h"

#include <utility>

namespace starpu_gcc::observation
{

namespace
{

constexpr size_t most_cells = size_t{ 1 } << 18;

/* Append USER to USERS.  Of the settled ones from index FIRST on, only the one
   with the longest chain matters, unless links are drawn.  */
void
append_user (std::vector<step_pointer> &users, size_t first,
             const step_pointer &user)
{
  if (users.size () == users.capacity () && users.size () > first + 1
      && user->number > calls_with_all_links)
    {
      auto begin = users.begin () + static_cast<ptrdiff_t> (first);
      const step *longest
          = std::max_element (begin, users.end (), [] (auto &a, auto &b) {
              return a->longest.duration < b->longest.duration;
            })->get ();
      users.erase (std::remove_if (begin, users.end (),
                                   [=] (const step_pointer &each) {
                                     return each->is_settled
                                            && each.get () != longest;
                                   }),
                   users.end ());
      users.reserve (2 * users.size ());
    }
  users.push_back (user);
}

}

void
step::follow (const step_pointer &earlier, text_id cause, bool is_data)
{
  if (earlier.get () == this || (number && earlier->last_follower == number))
    return;
  if (is_data)
    earlier->last_follower = number;
  if (links.empty ())
    links.reserve (4);
  links.push_back ({ earlier, cause, is_data });
}

bool
step::can_settle () const
{
  return has_ended.load (std::memory_order_acquire)
         && std::all_of (links.begin (), links.end (), [] (const link &each) {
              return each.earlier->is_settled;
            });
}

void
step::settle (chain &longest_so_far)
{
  text_id cause = 0;
  for (const link &each : links)
    {
      if (each.earlier->longest.duration > longest.duration)
        std::tie (longest, cause)
            = std::pair (each.earlier->longest, each.cause);
      /* A message that is asked for early has to wait for its value.  */
      if (facts.kind == event_kind::message)
        facts.start
            = std::clamp (each.earlier->facts.end, facts.start, facts.end);
    }
  if (follows_all)
    longest = longest_so_far;
  is_settled = true;
  if (facts.kind != event_kind::call)
    return;

  longest.duration += facts.duration ();
  longest.longest_call = std::max (longest.longest_call, facts.duration ());
  longest.calls++;
  /* Boyer and Moore's vote finds a majority without a list.  */
  if (longest.lead == 0)
    longest.cause = cause;
  if (cause)
    longest.lead += longest.cause == cause ? 1 : -1;
  if (longest.duration > longest_so_far.duration)
    longest_so_far = longest;
}

void
dependencies::cell::add_use (const step_pointer &user, int mode, text_id cause)
{
  bool commutes = mode == STARPU_GCC_COMMUTE;
  /* The readers follow the writers, and so can stand for them.  */
  if ((commutes || mode == STARPU_GCC_REDUCE) && !readers.empty ())
    {
      writers = std::exchange (readers, {});
      commuting = writers.size ();
    }
  /* A reduction works on a copy, which is merged afterwards.  */
  if (mode == STARPU_GCC_REDUCE)
    return append_user (writers, commuting, user);

  for (size_t i = 0; i < (commutes ? commuting : writers.size ()); i++)
    user->follow (writers[i], cause, true);
  if (mode != STARPU_GCC_READ)
    for (const step_pointer &reader : readers)
      user->follow (reader, cause, true);

  if (commutes)
    {
      if (writers.size () > commuting)
        user->follow (writers.back (), cause, false);
      return append_user (writers, commuting, user);
    }
  if (mode == STARPU_GCC_READ)
    append_user (readers, 0, user);
  else
    {
      readers.clear ();
      writers.assign (1, user);
    }
  commuting = writers.size ();
}

void
dependencies::cut_at (uintptr_t address)
{
  if (cell *found = m_cells.containing (address);
      found && found->range.begin < address)
    m_cells.split (*found, address);
}

/* Make RANGE consist of whole cells.  */
void
dependencies::fit (byte_range range)
{
  if (m_cells.size () > most_cells)
    {
      m_cells.clear ();
      m_has_forgotten = true;
    }
  if (!m_cells.first_in (range))
    {
      m_cells.insert (range);
      return;
    }
  cut_at (range.begin);
  cut_at (range.end);
  while (!range.empty ())
    if (cell *next = m_cells.first_in (range);
        next && next->range.begin == range.begin)
      range.begin = next->range.end;
    else
      m_cells.insert ({ range.begin, next ? next->range.begin : range.end });
}

void
dependencies::add_use (const step_pointer &user, byte_range range, int mode,
                       text_id cause)
{
  if (cell *exact = m_cells.starting_at (range.begin);
      exact && exact->range == range)
    return exact->add_use (user, mode, cause);

  fit (range);
  bool replaces = mode == STARPU_GCC_WRITE || mode == STARPU_GCC_READ_WRITE;
  bool has_erased = false;
  m_cells.for_each_in (range, [&] (cell &part) {
    part.add_use (user, mode, cause);
    /* The parts are now alike, and the next use need visit only one.  */
    if (replaces && !(part.range == range))
      {
        m_cells.erase (part);
        has_erased = true;
      }
  });
  if (has_erased)
    m_cells.insert (range).add_use (user, mode, cause);
}

void
dependencies::follow_writers (step &reader, byte_range range, text_id cause)
{
  m_cells.for_each_in (range, [&] (cell &part) {
    for (const step_pointer &writer : part.writers)
      reader.follow (writer, cause, true);
  });
}

}

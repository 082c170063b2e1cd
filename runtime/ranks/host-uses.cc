/* What the host's own use of memory needs of the other ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/distribution.h"

#include "base/hashing.h"

#include <set>

namespace starpu_gcc
{

/* Have the ranks compare a step at WHERE that is about PIECES.  A guard's own
   range may differ between ranks, as a heap block's size does.  */
void
distribution::agree_on_pieces (const std::vector<directory::piece *> &pieces,
                               site where)
{
  uint64_t hash = 0;
  for (const directory::piece *each : pieces)
    hash = hash_number (hash, each->id);
  record ({ automatic_wait, false, where, hash, 0 });
}

void
distribution::forget_released ()
{
  auto is_released = [this] (auto &held) {
    registration *acquired = m_registrations.starting_at (held.second);
    return !acquired || acquired->holds.empty ();
  };
  m_held.erase (std::remove_if (m_held.begin (), m_held.end (), is_released),
                m_held.end ());
}

/* Remember a call's ACCESSES if an acquire holds it back.  */
void
distribution::note_if_held (const access_list &accesses)
{
  forget_released ();
  std::set<uintptr_t> holders;
  for (const auto &[held, holder] : m_held)
    for (const byte_access &each : accesses)
      if (each.conflicts_with (held))
        holders.insert (holder);
  for (uintptr_t holder : holders)
    for (const byte_access &each : accesses)
      if (std::none_of (m_held.begin (), m_held.end (), [&] (auto &old) {
            return old.second == holder
                   && (old.first.parameter || old.first.region)
                   && old.first.has_same_bytes (each)
                   && old.first.mode == each.mode;
          }))
        m_held.emplace_back (each, holder);
}

/* Send PIECES to the ranks that lack them.  Each rank's host may then change
   its copy without the others knowing.  So afterwards only a named owner's copy
   is trusted, and the other pieces are treated as input again.  */
void
distribution::bring_to_hosts (runtime_lock &lock,
                              const std::vector<directory::piece *> &pieces,
                              site where)
{
  std::vector<directory::piece *> lacking;
  forget_released ();
  for (directory::piece *each : pieces)
    if (each->is_lacking ()
        && std::none_of (m_held.begin (), m_held.end (), [=] (auto &held) {
             return held.first.conflicts_with (
                 { each->range, STARPU_GCC_READ });
           }))
      lacking.push_back (each);
  if (lacking.empty ())
    return;
  agree_on_pieces (lacking, where);
  m_steps->confirm ();
  broadcast (lock, lacking);
  for (directory::piece *each : lacking)
    if ((each->is_with_hosts = each->owner_is_named))
      m_places->distrust_copies (*each);
    else
      m_places->forget (*each);
}

bool
distribution::is_ready_for (const byte_access &use) const
{
  return !is_watching ()
         || !(m_places->is_any_lacking (use.range)
              || (use.writes () && m_checksums.first_in (use.range)));
}

void
distribution::prepare (runtime_lock &lock, const byte_access &use, site where)
{
  if (is_ready_for (use))
    return;
  if (use.writes ())
    forget_checksums (use.range);
  bring_to_hosts (lock, m_places->pieces_in (use.range), where);
}

void
distribution::prepare_all (runtime_lock &lock, bool with_registered, site where)
{
  if (!is_watching ())
    return;
  forget_checksums (all_addresses);
  if (with_registered)
    return bring_to_hosts (lock, m_places->pieces_in (all_addresses), where);
  std::vector<directory::piece *> unregistered;
  for (directory::piece *each : m_places->unowned_pieces ())
    if (!m_registrations.first_in (each->range))
      unregistered.push_back (each);
  bring_to_hosts (lock, unregistered, where);
}

void
distribution::discard (byte_range range, site where)
{
  if (!is_watching ())
    return;
  forget_checksums (range);
  if (!m_places->has_piece_in (range))
    return;
  m_places->cut_around (range);
  std::vector<directory::piece *> pieces = m_places->pieces_in (range);
  agree_on_pieces (pieces, where);
  for (directory::piece *each : pieces)
    m_places->forget (*each);
}

}

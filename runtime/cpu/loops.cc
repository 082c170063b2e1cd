/* The executor's parallel loops: finding helpers for a team, and being one.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/executor.h"

#include <unistd.h>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* A helper leaves its team after this long even if loops keep coming, to check
   for work that is not announced.  */
constexpr float longest_stay = 4 * millisecond;

/* The team whose iteration this thread is running.  */
thread_local const team *own_team;
/* The index of the team that ran this thread's last loop.  It is tried first,
   as its helpers may still be spinning there.  */
thread_local int last_team;

bool
descends_from (const team *inner, const team *ancestor, int most_levels)
{
  /* The links change as loops end, and so may seem to form a cycle.  */
  while (inner && inner != ancestor && most_levels-- > 0)
    inner = inner->parent.load (std::memory_order_relaxed);
  return inner == ancestor;
}

}

team *
executor::take_team ()
{
  for (int i = 0; i < team_count; i++)
    if (int index = (last_team + i) % team_count;
        !m_teams[index].is_taken.load (std::memory_order_relaxed)
        && !m_teams[index].is_taken.exchange (true))
      {
        if (!own_team)
          last_team = index;
        return &m_teams[index];
      }
  return nullptr;
}

/* Update the bit of m_inviting for the team CHANGED.  Call this after every
   change to a team's vacancies.  It checks again after each store, so the bit
   ends up right when threads race.  */
void
executor::update_invitation (team &changed)
{
  uint64_t bit = uint64_t{ 1 } << (&changed - m_teams);
  for (bool invites;
       (invites = changed.vacancies () > 0) != ((m_inviting & bit) != 0);)
    invites ? m_inviting |= bit : m_inviting &= ~bit;
}

/* Help a team that invites, with its loop and those that soon follow, until
   this thread IS_NEEDED_ELSEWHERE.  With an ANCESTOR, help only with one loop
   inside that team's. The result is false if there was nothing to join.  */
bool
executor::join_team (const team *ancestor, bool may_lock,
                     const std::function<bool ()> &is_needed_elsewhere)
{
  team *joined = nullptr;
  int seat = 0;
  for (uint64_t bits = m_inviting; bits != 0 && seat == 0; bits &= bits - 1)
    if (joined = &m_teams[__builtin_ctzll (bits)];
        joined != ancestor && (may_lock || !joined->may_lock)
        && (!ancestor || descends_from (joined, ancestor, team_count)))
      seat = joined->sit_down ();
  if (seat == 0)
    return false;
  update_invitation (*joined);
  if (int vacancies = joined->vacancies (); vacancies > 0)
    m_idle.wake (std::min ({ vacancies, 2 - m_searchers - m_idle.waking (),
                             m_idle.sleepers () - cores_for_hosts (true) }));

  const team *outer = std::exchange (own_team, joined);
  uint64_t others = ~(uint64_t{ 1 } << (joined - m_teams));
  double arrival = clock_time ();
  double last_loop = arrival;
  uint32_t seen = 1;
  for (unsigned turn = 0;; turn++)
    if (joined->take_helpers_part (seat, seen, may_lock))
      {
        turn = 0;
        last_loop = clock_time ();
        if (ancestor || last_loop - arrival > longest_stay
            || is_needed_elsewhere ())
          break;
      }
    else if (turn % 8 == 7
             && (ancestor || (m_inviting & others) != 0
                 || is_needed_elsewhere ()
                 || clock_time () - last_loop > spinning_time))
      break;
    else
      relax (turn);
  own_team = outer;
  joined->stand_up (seat);
  update_invitation (*joined);
  return true;
}

bool
executor::help_loops (worker &self)
{
  return m_inviting != 0 && join_team (nullptr, true, [&] {
           return m_news != self.news_seen || has_backlog ()
                  || nested.has_jobs ();
         });
}

/* The loops that the helpers begin inside their iterations take no lock that
   this thread holds, so it may help with those.  */
void
executor::await_helpers (team &own)
{
  double idle_since = 0;
  for (unsigned turn = 0; !own.has_ended (); turn++)
    if (turn % 16 != 15)
      relax (turn);
    else if (m_inviting != 0 && join_team (&own, true, [] { return true; }))
      idle_since = 0;
    else if (idle_since == 0)
      idle_since = clock_time ();
    else if (double idle = clock_time () - idle_since; idle > longest_stay)
      usleep (static_cast<useconds_t> (std::min<double> (idle / 64, millisecond)
                                       / microsecond));
    else
      relax (turn);
}

void
executor::parallel_for (shared_loop &loop)
{
  loop.width = std::clamp<int> (loop.width, 1, std::max<int> (m_count, 1));
  team *own = take_team ();

  if (!own)
    {
      auto alone = std::make_unique<team> ();
      alone->publish (loop, 1);
      return alone->take_owners_part ();
    }

  bool takes_core = !own_worker && !own_team && !own_next;
  if (takes_core)
    ++m_helpers;
  own->parent.store (own_team, std::memory_order_relaxed);
  const team *outer = std::exchange (own_team, own);
  own->publish (loop, static_cast<int> (m_workers.size ()));
  own->want_helpers (
      static_cast<int> (std::min<int64_t> (loop.width, loop.count)) - 1);
  if (int vacancies = own->vacancies (); vacancies > 0)
    {
      update_invitation (*own);
      if (loop.wakes_workers)
        recruit (std::min (vacancies, 2));
    }

  own->take_owners_part ();
  own->want_helpers (0);
  update_invitation (*own);
  await_helpers (*own);
  own_team = outer;
  own->is_taken.store (false, std::memory_order_release);
  if (takes_core)
    {

      note_host (clock_time ());
      --m_helpers;
    }
}

void
executor::parallel_for (size_t count, const std::function<void (size_t)> &body)
{
  struct one_by_one final : shared_loop
  {
    const std::function<void (size_t)> *body = nullptr;

    void
    take_part (loop_share &share, bool) override
    {
      do
        for (int64_t i = share.first; i < share.limit; i++)
          (*body) (i);
      while (share.next ());
    }
  } loop;

  if (count <= 1)
    return count == 1 ? body (0) : void ();
  loop.body = &body;
  loop.count = static_cast<int64_t> (count);
  loop.width = m_count;
  parallel_for (loop);
}

}

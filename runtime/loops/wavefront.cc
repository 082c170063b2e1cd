/* Running the tiles of a band on several cores, each after those before it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "loops/wavefront.h"

#include "cpu/executor.h"

namespace starpu_gcc
{

/* Add the next row that has any tile, if there is one.  */
void
wavefront::add_row ()
{
  while (m_next_row <= m_band.whole.sides[0].last)
    {
      box bounds = m_band.whole;
      bounds.sides[0] = { m_next_row, m_next_row + m_band.sizes.shared[0] - 1 };
      m_next_row += m_band.sizes.shared[0];
      if (m_band.tighten (bounds))
        return m_rows.push_back ({ bounds });
    }
}

/* The last column of the next tile of OWNER.  All rows are cut at the same
   columns.  */
int64_t
wavefront::end_of_tile (const row &owner) const
{
  int64_t size = m_band.sizes.shared[1];
  starpu_gcc_interval columns = owner.rest.sides[1];
  return std::min (columns.first
                       - (columns.first - m_band.whole.sides[1].first) % size
                       + size - 1,
                   columns.last);
}

/* The row whose next tile may begin, and is on the earliest diagonal; or
   null.  */
wavefront::row *
wavefront::find_ready ()
{
  while (!m_rows.empty () && m_rows.front ().has_ended ())
    m_rows.pop_front ();
  if (m_rows.empty () || m_rows.back ().has_begun)
    add_row ();

  row *best = nullptr;
  int64_t best_diagonal = INT64_MAX;
  int64_t first_unfinished = INT64_MAX;
  int64_t offset = 0;
  for (row &each : m_rows)
    {
      offset += m_band.sizes.shared[1];
      if (each.has_ended ())
        continue;
      if (int64_t end = end_of_tile (each); !each.is_running
                                            && end < first_unfinished
                                            && end + offset < best_diagonal)
        {
          best = &each;
          best_diagonal = end + offset;
        }
      first_unfinished = std::min (first_unfinished, each.rest.sides[1].first);
    }
  return best;
}

void
wavefront::take_part ()
{
  /* Spin for the lock.  Sleeping and waking would take longer than running a
     tile.  */
  std::unique_lock<std::mutex> lock (m_mutex, std::defer_lock);
  auto spin_for_lock = [&] {
    for (unsigned turn = 0; !lock.try_lock (); turn++)
      relax (turn);
  };

  for (spin_for_lock ();;)
    {
      row *chosen = find_ready ();
      if (m_rows.empty ())
        return;
      if (!chosen)
        {
          uint64_t seen = m_progress;
          lock.unlock ();
          for (unsigned turn = 0; m_progress == seen; turn++)
            relax (turn);
          spin_for_lock ();
          continue;
        }

      box tile = chosen->rest;
      tile.sides[1].last = end_of_tile (*chosen);
      chosen->has_begun = chosen->is_running = true;
      lock.unlock ();
      m_band.run (tile);
      spin_for_lock ();
      chosen->is_running = false;
      chosen->rest.sides[1].first = tile.sides[1].last + 1;
      ++m_progress;
    }
}

}

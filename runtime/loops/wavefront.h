/* Running the tiles of a band on several cores, each after those before it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_LOOPS_WAVEFRONT_H
#define STARPU_GCC_RUNTIME_LOOPS_WAVEFRONT_H

#include "loops/band.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace starpu_gcc
{

/* Runs a grid of tiles.  A tile may start once every other tile whose row and
   column are both no greater than its own has finished.  */
class wavefront
{
public:
  explicit wavefront (const band_run &band)
      : m_band (band), m_next_row (band.whole.sides[0].first)
  {
  }

  /* Run tiles until none is left to begin.  Any number of threads may do so at
     once.  */
  void take_part ();

private:
  struct row
  {
    /* The bounds of its tiles that have not ended.  */
    box rest;
    bool has_begun = false;
    bool is_running = false;

    bool
    has_ended () const
    {
      return rest.extent (1) <= 0;
    }
  };

  void add_row ();
  row *find_ready ();
  int64_t end_of_tile (const row &owner) const;

  const band_run &m_band;
  std::mutex m_mutex;
  /* The active rows: from the first unfinished row to the first that has not
     begun.  */
  std::deque<row> m_rows;
  int64_t m_next_row;
  /* How many tiles have ended.  A thread with nothing to do spins on this.  */
  std::atomic<uint64_t> m_progress{ 0 };
};

}

#endif

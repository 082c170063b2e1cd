/* Finding the calls of a batch that may run side by side.
   SPDX-License-Identifier: LGPL-2.1-or-later

   This knows bytes and durations only, and nothing of StarPU.  */

#ifndef STARPU_GCC_RUNTIME_BATCH_PLAN_H
#define STARPU_GCC_RUNTIME_BATCH_PLAN_H

#include "address-map.h"

#include <map>
#include <vector>

namespace starpu_gcc
{

/* A strand is some calls that run one after another.  A wave is some strands
   that do not depend on each other.  Waves run one after another.  */
struct batch_plan
{
  struct wave
  {
    uint32_t end_strand;
    /* How many workers it is worth, and how long it takes with them.  */
    uint32_t width;
    float duration;
  };

  /* Calls' indices, strand after strand.  */
  std::vector<uint32_t> order;
  /* Where each strand starts in that, and then its size.  */
  std::vector<uint32_t> strand_starts;
  std::vector<wave> waves;

  /* The time that it takes on one worker, and as planned.  */
  float work = 0;
  float duration = 0;
};

/* The bytes that a sequence of calls use.  One thread at a time may add to any
   of them or plan one.  */
class access_log
{
public:
  void clear ();

  /* The next call uses RANGE.  The result is false only if an earlier call
     used it no less.  */
  bool add_access (byte_range range, bool writes);
  void end_call (float duration);

  size_t
  call_count () const
  {
    return m_calls.size ();
  }

  size_t
  access_count () const
  {
    return m_accesses.size ();
  }

  /* Whether a use of RANGE must follow one of the calls.  For a write, this is
     quick only once the log is planned, or while it is small.  */
  bool conflicts_with (byte_range range, bool writes) const;

  /* Make RESULT a plan for WORKERS.  No call is added afterwards.  */
  void plan (unsigned workers, batch_plan &result);

private:
  friend class batch_planner;

  struct used_range
  {
    byte_range range;
    bool written;
  };

  struct access
  {
    uint32_t range : 31;
    uint32_t writes : 1;
  };

  struct logged_call
  {
    uint32_t end_access;
    float duration;
  };

  void index_writes () const;

  std::vector<used_range> m_ranges;
  std::vector<access> m_accesses;
  std::vector<logged_call> m_calls;
  byte_range m_hull = { UINTPTR_MAX, 0 };

  /* Until it is planned: the end of each run of written bytes, by its start. It
     is brought up to date with the accesses only when a read is asked about. */
  mutable std::map<uintptr_t, uintptr_t> m_write_index;
  mutable size_t m_indexed_accesses = 0;

  /* Once planned: sorted, and disjoint.  */
  bool m_planned = false;
  std::vector<byte_range> m_touched;
  std::vector<byte_range> m_written;
};

}

#endif

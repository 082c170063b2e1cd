/* The segments of all the memory that tasks use.
   SPDX-License-Identifier: LGPL-2.1-or-later

   StarPU's partitions cannot overlap, and arguments can.  So memory is cut at
   arguments' boundaries into disjoint segments, and a call uses those that its
   arguments cover.  Everything here needs the runtime's lock.  */

#ifndef STARPU_GCC_RUNTIME_SEGMENTS_H
#define STARPU_GCC_RUNTIME_SEGMENTS_H

#include "segment.h"

namespace starpu_gcc
{

extern address_map<segment> &segments;

/* Make segments cover RANGE, and end where it ends unless they are exposed.
   This never waits for a task.  */
void cover (byte_range range);

/* Join the segments of RANGE, which is covered, if arguments have long stopped
   telling them apart.  OVERWRITTEN says that the next use writes all of it, in
   order.  */
void join_if_worthwhile (byte_range range, bool overwritten);

/* Make RANGE one segment.  It is all in one registration, or in none.  */
segment &as_one_segment (byte_range range);

/* Forget small idle segments, if there have come to be many.  */
void sweep_segments ();

/* Whether the user's memory may not be the only copy of some segment.  */
inline bool
any_segment_away ()
{
  return segments_may_be_away = segments_may_be_away && segments.size () > 0;
}

/* RANGE is being registered: its segments now outlast waits.  */
void adopt_segments (byte_range range);

/* The unfinished calls that use RANGE, and the acquires if WITH_HOLDS.  */
std::vector<ticket> users_of (byte_range range, bool with_holds);

/* Put in place the value of unregistered memory in RANGE, whose tasks have
   been waited for, and forget it unless newer ones use it.  */
void settle_implicit (byte_range range);

/* Forget the segments in RANGE, which are idle.  */
void remove_segments (byte_range range, bool keep_value);

/* Forget all segments without touching StarPU, which has stopped.  */
void abandon_segments ();

}

#endif

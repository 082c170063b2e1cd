/* The regions that a task's lister reports for one call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tasks/regions.h"

#include <cstdlib>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* No object is larger than this.  A region may be larger, because the body may
   leave a loop before it reaches the bound.  */
constexpr int64_t largest_object = int64_t{ 1 } << 47;

/* A region is listed as one strided access for each of its planes.  Past this
   many, it takes in the gaps between its rows instead.  */
constexpr int64_t most_planes = 4096;

constexpr int most_dimensions = 8;

}

/* Make LAST take in ADDED, if the result is exact.  Separate rows are often
   evenly spaced, as an allocator leaves them.  */
bool
region_list::extend (byte_access &last, const byte_access &added) const
{
  if (keeps_objects_apart || last.region != added.region || added.pitch != 0)
    return false;
  byte_range range = added.range;
  if (last.pitch == 0 && range.begin <= last.range.end
      && last.range.begin <= range.end)
    {
      last.range = { std::min (last.range.begin, range.begin),
                     std::max (last.range.end, range.end) };
      return true;
    }
  if (last.pitch == 0 && range.begin > last.range.end
      && range.size () == last.range.size ()
      && range.begin - last.range.begin < largest_object)
    {
      last.width = range.size ();
      last.pitch = range.begin - last.range.begin;
    }
  if (last.pitch == 0 || range.size () != last.width
      || range.end != last.range.end + last.pitch)
    return false;
  last.range.end = range.end;
  return true;
}

void
region_list::add_access (byte_access added)
{
  if (added.confine (limit)
      && (found.empty () || !extend (found.back (), added)))
    found.push_back (added);
}

void
region_list::add (const starpu_gcc_region &region, uintptr_t address,
                  int64_t width)
{
  /* This is the usual case, and much of what a tiny call costs.  */
  if (width > 0 && static_cast<intptr_t> (address) > 0
      && limit.size () == all_addresses.size ()
      && (found.empty () || found.back ().region != &region))
    {
      byte_access &added = found.emplace_back ();
      added.range = { address, address + width };
      added.mode = region.mode;
      added.region = &region;
      return;
    }
  if (width > 0 && address != UINTPTR_MAX)
    add_access (
        { { address,
            address + std::min<uintptr_t> (width, UINTPTR_MAX - address) },
          region.mode,
          nullptr,
          &region });
  limit = all_addresses;
}

/* The dimensions from FIRST to LAST have rising strides, and the first is that
   of the rows.  */
void
region_list::add_planes (const starpu_gcc_region &region, uintptr_t address,
                         size_t width, const starpu_gcc_dimension *first,
                         const starpu_gcc_dimension *last)
{
  if (first == last)
    return add_access (
        { { address, address + (first->count - 1) * first->stride + width },
          region.mode,
          nullptr,
          &region,
          width,
          static_cast<size_t> (first->stride) });
  for (int64_t i = 0; i < last->count; i++)
    add_planes (region, address + i * last->stride, width, first, last - 1);
}

void
region_list::add_rows (const starpu_gcc_region &region, uintptr_t address,
                       int64_t width, const starpu_gcc_dimension *dimensions,
                       int count)
{
  starpu_gcc_dimension sorted[most_dimensions];
  starpu_gcc_dimension *end = sorted;
  bool is_endless = width > largest_object || count > most_dimensions;
  for (const starpu_gcc_dimension *each = dimensions; each < dimensions + count;
       each++)
    {
      int64_t span;
      if (each->count <= 0 || width <= 0)
        return add (region, address, 0);
      is_endless
          |= __builtin_mul_overflow (each->count - 1, each->stride, &span)
             || span > largest_object || span < -largest_object;
      if (is_endless || span == 0)
        continue;
      address += std::min<int64_t> (span, 0);
      starpu_gcc_dimension *place = end++;
      for (; place > sorted && place[-1].stride > std::abs (each->stride);
           place--)
        *place = place[-1];
      *place = { each->count, std::abs (each->stride) };
    }
  if (is_endless || address > UINTPTR_MAX / 2)
    return add (region, 0, INT64_MAX);

  /* Merge rows that touch into one longer row, and planes that touch into one
     plane with more rows.  */
  starpu_gcc_dimension *rows = sorted;
  for (; rows < end; rows++)
    {
      double planes = 1;
      for (starpu_gcc_dimension *each = rows + 1; each < end; each++)
        planes *= static_cast<double> (each->count);
      if (rows->stride <= width)
        width += (rows->count - 1) * rows->stride;
      else if (rows + 1 < end && rows[1].stride % rows->stride == 0
               && rows[1].stride / rows->stride <= rows->count)
        rows[1] = { rows->count
                        + (rows[1].count - 1) * (rows[1].stride / rows->stride),
                    rows->stride };
      else if (planes > most_planes)
        width += (rows->count - 1) * rows->stride;
      else
        break;
    }
  if (rows == end)
    return add (region, address, width);
  add_planes (region, address, width, rows, end - 1);
  limit = all_addresses;
}

void
region_list::watch (const starpu_gcc_region &region, byte_range bytes)
{
  if (!m_watched.empty () && m_watched.back ().region == &region
      && m_watched.back ().range.end == bytes.begin)
    m_watched.back ().range.end = bytes.end;
  else
    m_watched.push_back ({ bytes, &region });
}

const starpu_gcc_region *
region_list::search_watched (const access_list &accesses)
{

  size_t longest = 0;
  for (const watched_bytes &each : m_watched)
    longest = std::max (longest, each.range.size ());
  std::sort (m_watched.begin (), m_watched.end (),
             [] (auto &a, auto &b) { return a.range.end < b.range.end; });
  for (const byte_access &use : accesses)
    if (use.writes () || use.has_flag (STARPU_GCC_IS_ATOMIC))
      for (auto each = std::partition_point (
               m_watched.begin (), m_watched.end (),
               [&] (auto &one) { return one.range.end <= use.range.begin; });
           each != m_watched.end ()
           && each->range.end - std::min (longest, each->range.end)
                  < use.range.end;
           ++each)
        if (use.overlaps ({ each->range, STARPU_GCC_READ })
            && !(use.region && use.region->cell != 0
                 && use.region->cell == each->region->cell))
          return each->region;
  return nullptr;
}

}

/* Finding the calls of a batch that may run side by side.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "batch-plan.h"

#include <cmath>
#include <numeric>

namespace starpu_gcc
{

namespace
{

/* In nanoseconds: what it costs to bring one more worker to a wave.  */
constexpr float sharing_cost = 3000;

/* Past this many cells for each access, cells are made larger.  That keeps
   planning linear, at the price of some false dependencies.  */
constexpr size_t cells_per_access = 16;

/* Where a range was last seen in a log.  An entry that is lost or stale only
   makes a log list a range twice.  */
constexpr int recent_range_bits = 12;
uint32_t recent_ranges[1 << recent_range_bits];

void
append_merging (std::vector<byte_range> &sorted, byte_range range)
{
  if (!sorted.empty () && range.begin <= sorted.back ().end)
    sorted.back ().end = std::max (sorted.back ().end, range.end);
  else
    sorted.push_back (range);
}

}

/* Some strands, as candidates for one wave.  */
struct strand_totals
{
  uint32_t count = 0;
  float work = 0;
  float longest = 0;

  void
  add (float duration)
  {
    count++;
    work += duration;
    longest = std::max (longest, duration);
  }

  batch_plan::wave
  as_wave (unsigned workers) const
  {
    float width
        = std::min ({ static_cast<float> (std::min (workers, count)),
                      std::floor (std::sqrt (work / sharing_cost)) + 1 });
    if (width >= 2)
      {
        float rounds = std::ceil (work / (width * longest) - 0.25F);
        float duration = std::max ({ rounds * longest, longest, work / width })
                         + (width - 1) * sharing_cost;
        if (duration < work)
          return { 0, static_cast<uint32_t> (width), duration };
      }
    return { 0, 1, work };
  }
};

/* It is kept for its memory.  */
class batch_planner
{
public:
  void
  plan (access_log &log, unsigned workers, batch_plan &result)
  {
    sort_ranges (log);
    find_cells (log);
    limit_cells (log);
    find_levels_and_groups (log);
    result.order.resize (log.m_calls.size ());
    result.strand_starts.clear ();
    result.waves.clear ();

    /* Groups need no wave to end, but what is within one stays in order.  */
    strand_totals groups;
    for (float work : m_group_work)
      groups.add (work);
    batch_plan::wave together = groups.as_wave (workers);
    float by_levels = 0;
    for (const strand_totals &level : m_levels)
      by_levels += level.as_wave (workers).duration;
    result.work = groups.work;
    if (together.width > 1 && together.duration < by_levels)
      {
        result.duration = together.duration;
        plan_by_groups (together, result);
      }
    else
      {
        result.duration = by_levels;
        plan_by_levels (workers, result);
      }
    result.strand_starts.push_back (result.order.size ());
  }

private:
  /* A cell is bytes that every range has all or none of.  Only those near a
     written range are numbered.  */
  struct cell_span
  {
    uint32_t first;
    uint32_t end;
  };

  struct cell
  {
    /* How many levels come before the next reader, and the next writer.  */
    uint32_t before_reader = 0;
    uint32_t before_writer = 0;
    uint32_t last_user = UINT32_MAX;
    bool written = false;
  };

  void
  sort_ranges (access_log &log)
  {
    m_sorted.resize (log.m_ranges.size ());
    for (uint32_t i = 0; i < m_sorted.size (); i++)
      m_sorted[i] = { log.m_ranges[i].range.begin, i };
    auto lower = [] (auto &a, auto &b) { return a.first < b.first; };
    if (!std::is_sorted (m_sorted.begin (), m_sorted.end (), lower))
      std::stable_sort (m_sorted.begin (), m_sorted.end (), lower);

    for (auto [begin, index] : m_sorted)
      {
        append_merging (log.m_touched, log.m_ranges[index].range);
        if (log.m_ranges[index].written)
          append_merging (log.m_written, log.m_ranges[index].range);
      }
    log.m_planned = true;
  }

  void
  find_cells (const access_log &log)
  {
    m_spans.resize (m_sorted.size ());
    m_cell_count = 0;
    auto used = [&] (size_t i) { return log.m_ranges[m_sorted[i].second]; };
    for (size_t first = 0, end = 0; first < m_sorted.size (); first = end)
      {
        /* Take ranges for as long as they overlap.  */
        byte_range reach = used (first).range;
        bool written = false;
        bool all_equal = true;
        for (; end < m_sorted.size () && m_sorted[end].first < reach.end; end++)
          {
            written |= used (end).written;
            all_equal &= used (end).range == reach;
            reach.end = std::max (reach.end, used (end).range.end);
          }
        if (written && !all_equal)
          cut_into_cells (log, first, end);
        else
          {
            for (size_t i = first; i < end; i++)
              m_spans[m_sorted[i].second]
                  = { m_cell_count, m_cell_count + written };
            m_cell_count += written;
          }
      }
  }

  void
  cut_into_cells (const access_log &log, size_t first, size_t end)
  {
    m_bounds.clear ();
    for (size_t i = first; i < end; i++)
      {
        uint32_t index = m_sorted[i].second;
        byte_range range = log.m_ranges[index].range;
        m_bounds.emplace_back (range.begin, &m_spans[index].first);
        m_bounds.emplace_back (range.end, &m_spans[index].end);
      }
    std::stable_sort (m_bounds.begin (), m_bounds.end (),
                      [] (auto &a, auto &b) { return a.first < b.first; });
    for (size_t i = 0; i < m_bounds.size (); i++)
      {
        m_cell_count += i > 0 && m_bounds[i].first != m_bounds[i - 1].first;
        *m_bounds[i].second = m_cell_count;
      }
  }

  void
  limit_cells (const access_log &log)
  {
    size_t visits = 0;
    for (access_log::access each : log.m_accesses)
      visits += m_spans[each.range].end - m_spans[each.range].first;
    size_t allowed = cells_per_access * (log.m_accesses.size () + 64);
    auto merged = static_cast<uint32_t> (visits / allowed + 1);
    if (merged > 1)
      for (cell_span &span : m_spans)
        if (span.first < span.end)
          span = { span.first / merged, (span.end - 1) / merged + 1 };

    m_cells.assign (m_cell_count / merged + 1, {});
    for (size_t i = 0; i < m_spans.size (); i++)
      if (log.m_ranges[i].written)
        for (uint32_t at = m_spans[i].first; at < m_spans[i].end; at++)
          m_cells[at].written = true;
  }

  uint32_t
  first_of_group (uint32_t call)
  {
    while (m_leaders[call] != call)
      call = m_leaders[call] = m_leaders[m_leaders[call]];
    return call;
  }

  void
  join_groups (uint32_t one, uint32_t other)
  {
    one = first_of_group (one);
    other = first_of_group (other);
    m_leaders[std::max (one, other)] = std::min (one, other);
  }

  /* A call's level is the length of the longest chain of calls that it depends
     on.  Calls that share a written cell are in one group.  */
  void
  find_levels_and_groups (const access_log &log)
  {
    size_t count = log.m_calls.size ();
    m_levels.clear ();
    m_call_levels.resize (count);
    m_leaders.resize (count);
    uint32_t first_access = 0;
    for (uint32_t call = 0; call < count; call++)
      {
        auto for_each_cell = [&] (auto visit) {
          for (uint32_t i = first_access; i < log.m_calls[call].end_access; i++)
            {
              access_log::access each = log.m_accesses[i];
              cell_span span = m_spans[each.range];
              for (uint32_t at = span.first; at < span.end; at++)
                visit (m_cells[at], each.writes != 0);
            }
        };
        uint32_t level = 0;
        m_leaders[call] = call;
        for_each_cell ([&] (cell &used, bool writes) {
          level = std::max (level,
                            writes ? used.before_writer : used.before_reader);
          if (used.written && used.last_user != UINT32_MAX)
            join_groups (call, used.last_user);
          used.last_user = call;
        });
        for_each_cell ([=] (cell &used, bool writes) {
          used.before_writer = std::max (used.before_writer, level + 1);
          if (writes)
            used.before_reader = level + 1;
        });
        first_access = log.m_calls[call].end_access;
        m_call_levels[call] = level;
        if (level == m_levels.size ())
          m_levels.emplace_back ();
        m_levels[level].add (log.m_calls[call].duration);
      }

    m_group_work.clear ();
    m_call_groups.resize (count);
    for (uint32_t call = 0; call < count; call++)
      {
        uint32_t first = first_of_group (call);
        m_call_groups[call]
            = first == call ? m_group_work.size () : m_call_groups[first];
        if (first == call)
          m_group_work.push_back (0);
        m_group_work[m_call_groups[call]] += log.m_calls[call].duration;
      }
  }

  /* List the calls in ORDER by their KEYS, which are below KEY_COUNT, and leave
     in M_STARTS where each key's begin.  */
  void
  sort_calls (const std::vector<uint32_t> &keys, size_t key_count,
              std::vector<uint32_t> &order)
  {
    m_starts.assign (key_count, 0);
    for (uint32_t key : keys)
      m_starts[key]++;
    std::partial_sum (m_starts.begin (), m_starts.end (), m_starts.begin ());
    for (uint32_t call = keys.size (); call-- > 0;)
      order[--m_starts[keys[call]]] = call;
  }

  void
  plan_by_groups (batch_plan::wave together, batch_plan &result)
  {
    sort_calls (m_call_groups, m_group_work.size (), result.order);
    result.strand_starts = m_starts;
    together.end_strand = m_starts.size ();
    result.waves.push_back (together);
  }

  void
  plan_by_levels (unsigned workers, batch_plan &result)
  {
    sort_calls (m_call_levels, m_levels.size (), result.order);
    for (size_t level = 0; level < m_levels.size (); level++)
      {
        const strand_totals &totals = m_levels[level];
        if (totals.count == 1 && level > 0 && m_levels[level - 1].count == 1)
          {
            result.waves.back ().duration += totals.work;
            continue;
          }
        for (uint32_t i = 0; i < totals.count; i++)
          result.strand_starts.push_back (m_starts[level] + i);
        result.waves.push_back (totals.as_wave (workers));
        result.waves.back ().end_strand = result.strand_starts.size ();
      }
  }

  std::vector<std::pair<uintptr_t, uint32_t>> m_sorted;
  std::vector<std::pair<uintptr_t, uint32_t *>> m_bounds;
  std::vector<cell_span> m_spans;
  uint32_t m_cell_count = 0;
  std::vector<cell> m_cells;
  std::vector<uint32_t> m_call_levels;
  std::vector<strand_totals> m_levels;
  std::vector<uint32_t> m_leaders;
  std::vector<uint32_t> m_call_groups;
  std::vector<float> m_group_work;
  std::vector<uint32_t> m_starts;
};

void
access_log::clear ()
{
  m_ranges.clear ();
  m_accesses.clear ();
  m_calls.clear ();
  m_hull = { UINTPTR_MAX, 0 };
  m_write_index.clear ();
  m_indexed_accesses = 0;
  m_planned = false;
  m_touched.clear ();
  m_written.clear ();
}

bool
access_log::add_access (byte_range range, bool writes)
{
  uint64_t hash = (range.begin + 3 * range.size ()) * 0x9e3779b97f4a7c15;
  uint32_t &index = recent_ranges[hash >> (64 - recent_range_bits)];
  bool is_new = index >= m_ranges.size () || !(m_ranges[index].range == range);
  if (is_new)
    {
      index = m_ranges.size ();
      /* Not from a temporary, which would be stored in parts and loaded whole.
       */
      used_range &added = m_ranges.emplace_back ();
      added.range.begin = range.begin;
      added.written = writes;
      added.range.end = range.end;
      m_hull = { std::min (m_hull.begin, range.begin),
                 std::max (m_hull.end, range.end) };
    }
  else if (writes && !m_ranges[index].written)
    is_new = m_ranges[index].written = true;
  m_accesses.push_back ({ index, writes });
  return is_new;
}

void
access_log::end_call (float duration)
{
  m_calls.push_back (
      { static_cast<uint32_t> (m_accesses.size ()), std::max (duration, 1.F) });
}

void
access_log::index_writes () const
{
  for (; m_indexed_accesses < m_accesses.size (); m_indexed_accesses++)
    if (access each = m_accesses[m_indexed_accesses]; each.writes)
      {
        /* It swallows the runs that it touches.  */
        auto [begin, end] = m_ranges[each.range].range;
        auto after = m_write_index.upper_bound (end);
        while (after != m_write_index.begin ()
               && std::prev (after)->second >= begin)
          {
            auto touched = std::prev (after);
            begin = std::min (begin, touched->first);
            end = std::max (end, touched->second);
            m_write_index.erase (touched);
          }
        m_write_index.emplace_hint (after, begin, end);
      }
}

bool
access_log::conflicts_with (byte_range range, bool writes) const
{
  if (!m_hull.overlaps (range))
    return false;
  if (!m_planned && writes)
    return std::any_of (
        m_ranges.rbegin (), m_ranges.rend (),
        [=] (const used_range &used) { return used.range.overlaps (range); });
  if (!m_planned)
    {
      index_writes ();
      auto after = m_write_index.lower_bound (range.end);
      return after != m_write_index.begin ()
             && std::prev (after)->second > range.begin;
    }
  const std::vector<byte_range> &sorted = writes ? m_touched : m_written;
  auto found = std::partition_point (
      sorted.begin (), sorted.end (),
      [=] (byte_range each) { return each.end <= range.begin; });
  return found != sorted.end () && found->overlaps (range);
}

void
access_log::plan (unsigned workers, batch_plan &result)
{
  static auto &planner = *new batch_planner;
  planner.plan (*this, workers, result);
}

}

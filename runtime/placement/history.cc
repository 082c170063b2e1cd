/* How long each implementation of a task has taken, by the size of the call.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "placement/history.h"

#include "base/hashing.h"

#include <algorithm>
#include <cmath>

namespace starpu_gcc
{

namespace
{

constexpr int enough_samples = 3;
/* Noise hardly shows in a call this long, so one sample fewer will do.  */
constexpr float steady_microseconds = 10000;
/* If every call builds a kernel, then that is what a call costs.  */
constexpr int most_samples = 8;

/* A task's first sizes get fine keys, and the rest share the coarse ones.  */
constexpr size_t fine_keys = 64;
constexpr uint64_t coarse_keys = 128;

unsigned
octave_of (uint64_t number)
{
  return number ? 64 - __builtin_clzll (number) : 0;
}

uint64_t
half_octave_of (uint64_t number)
{
  unsigned octave = octave_of (number);
  return octave < 2 ? octave : 2 * octave + ((number >> (octave - 2)) & 1);
}

bool
is_worth_saving (const size_history::entry &entry)
{
  const timing &now = entry.measured;
  return now.warm != entry.kept.warm || now.cold != entry.kept.cold
         || std::fabs (now.microseconds - entry.kept.microseconds)
                > now.microseconds / 8;
}

}

bool
timing::is_calibrated () const
{
  return warm >= enough_samples - (microseconds > steady_microseconds)
         || warm + cold >= most_samples;
}

int
timing::trials_wanted () const
{
  /* Ask for one extra, as one of the trials is likely to be cold.  */
  return is_calibrated () ? 0 : enough_samples + 1 - warm;
}

void
timing::add (float sample, bool is_cold)
{
  if (is_cold && is_calibrated ())
    return;
  /* Builds and noise only ever add time, so the first samples count by their
     least, and no later one can raise the mean by much.  */
  if (warm >= enough_samples)
    microseconds += (std::min (sample, 2 * microseconds) - microseconds) / 8;
  else
    {
      microseconds = warm + cold ? std::min (microseconds, sample) : sample;
      (is_cold ? cold : warm)++;
    }
}

void
size_key::add_extent (uint64_t bytes)
{
  m_hash = hash_number (m_hash, half_octave_of (bytes));
  m_bytes += bytes;
}

void
size_key::add_loop_size (uint64_t magnitude)
{
  m_hash = hash_number (m_hash, half_octave_of (magnitude));
  m_octaves += octave_of (magnitude);
}

uint64_t
size_key::fine () const
{
  return m_hash | coarse_keys;
}

uint64_t
size_key::coarse () const
{
  return std::min<uint64_t> (octave_of (m_bytes) + m_octaves, coarse_keys - 1);
}

bool
history_store::has_room_for (const task_history &history, uint64_t key)
{
  return key < coarse_keys || history.size () < fine_keys
         || history.count (key);
}

/* Add to HISTORY what the file of TASK knows better.  Other processes may have
   written it since we read it.  */
void
history_store::merge_file (uint64_t task, task_history &history)
{
  for (const kept_timing &each : read_file (task))
    if (has_room_for (history, each.size))
      {
        size_history::entry &ours
            = history[each.size].entries[{ each.device, each.index }];
        if (ours.measured.warm + ours.measured.cold
            < each.measured.warm + each.measured.cold)
          ours.measured = ours.kept = each.measured;
      }
}

size_history &
history_store::find (uint64_t task, const size_key &size)
{
  auto [found, is_new] = m_histories.try_emplace (task);
  task_history &history = found->second;
  if (is_new && !m_starts_afresh)
    merge_file (task, history);
  return history[has_room_for (history, size.fine ()) ? size.fine ()
                                                      : size.coarse ()];
}

void
history_store::save ()
{
  for (auto &[task, history] : m_histories)
    {
      bool has_news = false;
      for (auto &[size, calls] : history)
        {
          calls.trials.clear ();
          for (auto &[place, entry] : calls.entries)
            {
              entry.running = 0;
              has_news |= is_worth_saving (entry);
            }
        }
      if (!has_news)
        continue;

      if (!m_starts_afresh)
        merge_file (task, history);
      std::vector<kept_timing> timings;
      for (auto &[size, calls] : history)
        for (auto &[place, entry] : calls.entries)
          if (entry.measured.warm || entry.measured.cold)
            {
              entry.kept = entry.measured;
              timings.push_back (
                  { size, place.first, place.second, entry.kept });
            }
      /* Write the fine keys first.  Otherwise, on reading, the coarse keys
         would count against the limit on fine ones.  */
      std::reverse (timings.begin (), timings.end ());
      write_file (task, timings);
    }
}

}

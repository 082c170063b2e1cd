/* The report on standard error.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/advice.h"
#include "observation/units.h"

#include <algorithm>
#include <fcntl.h>
#include <unistd.h>

namespace starpu_gcc::observation
{

namespace
{

using row = std::vector<std::string>;

/* A longer name pushes its own row to the right, and no other.  */
constexpr size_t widest_column = 44;

size_t
columns_taken (const std::string &utf8)
{
  return std::count_if (utf8.begin (), utf8.end (),
                        [] (char byte) { return (byte & 0xc0) != 0x80; });
}

/* The first row has the headings, and the first column is on the left.  */
std::string
lay_out (const std::vector<row> &rows)
{
  if (rows.size () == 1)
    return {};
  std::vector<size_t> widths (rows[0].size ());
  for (const row &each : rows)
    for (size_t i = 0; i < widths.size (); i++)
      widths[i]
          = std::clamp (columns_taken (each[i]), widths[i], widest_column);

  std::string text = "\n";
  for (const row &each : rows)
    {
      for (size_t i = 0; i < widths.size (); i++)
        {
          std::string gap (
              widths[i] - std::min (columns_taken (each[i]), widths[i]), ' ');
          text += i == 0 ? each[i] + gap : "  " + gap + each[i];
        }
      text += '\n';
    }
  return text;
}

class report final : public output
{
public:
  ~report () override { close (m_spare_stderr); }

  void
  add (const step &settled) override
  {
    m_totals.add (settled.facts);
  }

  void
  finish (const run_summary &summary) override
  {
    m_ranks = summary.ranks;
    std::string text = "starpu-gcc: report: ";
    if (m_totals.tasks.empty ())
      text += m_totals.loops.empty ()
                  ? "no task was called\n"
                  : show_count (m_totals.loops.size (), "parallel loop") + "\n"
                        + lay_out (loop_rows ()) + lay_out (worker_rows ());
    else
      text += describe_calls () + " in " + show_time (elapsed ()) + "\n"
              + lay_out (task_rows ()) + lay_out (loop_rows ())
              + lay_out (worker_rows ()) + lay_out (route_rows ())
              + describe_path (summary);
    text += describe_host (summary) + summary.waits.describe ();
    for (const std::string &advice : give_advice (m_totals, summary))
      text += "\nadvice: " + advice + "\n";
    fflush (stdout);
    if (fcntl (STDERR_FILENO, F_GETFD) >= 0)
      fputs (text.c_str (), stderr);
    else
      dprintf (m_spare_stderr, "%s", text.c_str ());
  }

private:
  moment
  elapsed () const
  {
    return std::max<moment> (m_totals.last_end - m_totals.first_start, 1);
  }

  std::string
  describe_calls () const
  {
    uint64_t inner = 0;
    for (const auto &[key, task] : m_totals.tasks)
      inner += task.inner_calls;
    return show_count (m_totals.work.count, "call")
           + (inner ? ", and " + std::to_string (inner) + " that tasks made,"
                    : "");
  }

  std::vector<int>
  venues_in_use () const
  {
    std::vector<int> venues;
    for (int venue = 0; venue < venue_count; venue++)
      if (venue == STARPU_GCC_CPU || venue == in_caller
          || std::any_of (
              m_totals.tasks.begin (), m_totals.tasks.end (),
              [=] (auto &each) { return each.second.venues[venue].count > 0; }))
        venues.push_back (venue);
    return venues;
  }

  /* The longest first.  */
  std::vector<row>
  task_rows () const
  {
    std::vector<int> venues = venues_in_use ();
    std::multimap<moment, row, std::greater<>> sorted;
    for (const auto &[key, task] : m_totals.tasks)
      {
        tally all = task.all_calls ();
        row cells = { m_totals.title (key), std::to_string (all.count) };
        for (int venue : venues)
          {
            const tally &there = task.venues[venue];
            cells.push_back (std::to_string (there.count));
            cells.push_back (there.count ? show_time (there.time) : "-");
          }
        cells.push_back (show_time (all.time));
        cells.push_back (task.transfers.count ? show_time (task.transfers.time)
                                              : "-");
        cells.push_back (show_bytes (task.transfers.bytes));
        sorted.emplace (all.time, std::move (cells));
      }

    std::vector<row> rows = { { "task", "calls" } };
    for (int venue : venues)
      rows[0].insert (rows[0].end (), { venue_name (venue), "time" });
    rows[0].insert (rows[0].end (), { "kernel", "transfer", "bytes moved" });
    for (const auto &[time, cells] : sorted)
      rows.push_back (cells);
    return rows;
  }

  /* The longest first.  */
  std::vector<row>
  loop_rows () const
  {
    std::multimap<moment, row, std::greater<>> sorted;
    for (const auto &[place, loop] : m_totals.loops)
      {
        const std::string &path = text_of (place);
        sorted.emplace (loop.runs.time, row{ path.substr (path.rfind ('/') + 1),
                                             std::to_string (loop.runs.count),
                                             show_time (loop.runs.time),
                                             show_number (loop.cores ()) });
      }
    std::vector<row> rows = { { "loop", "runs", "time", "cores" } };
    for (const auto &[time, cells] : sorted)
      rows.push_back (cells);
    return rows;
  }

  row
  lane_row (int rank, const std::string &name, const tally &used) const
  {
    return { (m_ranks > 1 ? "rank " + std::to_string (rank) + ": " : "") + name,
             std::to_string (used.count), show_time (used.time) };
  }

  std::vector<row>
  worker_rows () const
  {
    std::vector<row> rows = { { "worker", "calls", "time", "busy" } };
    auto add_row = [&] (int rank, const std::string &name, const tally &used) {
      rows.push_back (lane_row (rank, name, used));
      rows.back ().push_back (show_share (used.time, elapsed ()));
    };
    /* A program may have thousands of threads, so they share a row.  */
    std::map<int, tally> callers;
    for (const auto &[key, lane] : m_totals.threads)
      if (lane.is_worker)
        add_row (key.first, text_of (key.second), lane.used);
      else
        callers[key.first] += lane.used;
    for (const auto &[rank, used] : callers)
      add_row (rank, "caller", used);
    return rows;
  }

  std::vector<row>
  route_rows () const
  {
    std::vector<row> rows = { { "transfers", "count", "time", "bytes moved" } };
    for (const auto &[key, route] : m_totals.routes)
      {
        rows.push_back (lane_row (key.first, text_of (key.second), route.used));
        rows.back ().push_back (show_bytes (route.used.bytes));
      }
    return rows;
  }

  std::string
  describe_path (const run_summary &summary) const
  {
    const chain &path = summary.critical_paths.whole ();
    if (path.calls == 0)
      return "";
    return "\ntotal work " + show_time (total_work (m_totals, path))
           + ", critical path " + (summary.is_path_complete ? "" : "at least ")
           + show_time (path.duration) + " (" + show_count (path.calls, "call")
           + "), so at most " + show_number (speed_up_bound (m_totals, path))
           + " times as fast as one worker"
           + (m_totals.has_shared_calls
                  ? ", unless more workers share the work inside calls\n"
                  : "\n");
  }

  /* Rank 0 does not know when the other ranks' calls are pending.  */
  static std::string
  describe_host (const run_summary &summary)
  {
    const host_time &host = summary.host;
    if (summary.ranks > 1)
      return "";
    return "\nthe run took " + show_time (host.elapsed)
           + ": the host's own sequential code " + show_time (host.sequential)
           + " (" + show_share (host.sequential, host.elapsed)
           + "), starting and stopping StarPU " + show_time (host.overhead)
           + "\n";
  }

  run_totals m_totals;
  int m_ranks = 1;
  /* Many programs close standard error as they exit, to check for errors.  */
  const int m_spare_stderr = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 100);
};

}

std::unique_ptr<output>
make_report ()
{
  return std::make_unique<report> ();
}

}

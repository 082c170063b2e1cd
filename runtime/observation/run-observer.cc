/* Starting and ending what STARPU_GCC_REPORT, _TRACE and _GRAPH ask for.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "observation/run-observer.h"

#include "base/settings.h"
#include "process/machine.h"

#include <cinttypes>

namespace starpu_gcc::observation
{

namespace
{

constexpr const char *trace_variable = "STARPU_GCC_TRACE";
constexpr const char *graph_variable = "STARPU_GCC_GRAPH";

bool
wants_report ()
{
  const char *value = value_of ("STARPU_GCC_REPORT");
  return value && strcmp (value, "0") != 0;
}

}

bool
is_asked_for ()
{
  return wants_report () || value_of (trace_variable)
         || value_of (graph_variable);
}

void
run_observer::open_outputs (site where)
{
  if (std::exchange (m_has_read_variables, true))
    return;
  if (const char *path = value_of (trace_variable))
    m_records.outputs.push_back (
        make_trace (m_files.emplace_back (trace_variable, path, where)));
  if (const char *path = value_of (graph_variable))
    m_records.outputs.push_back (
        make_graph (m_files.emplace_back (graph_variable, path, where)));
  if (wants_report ())
    m_records.outputs.push_back (make_report ());
}

void
run_observer::start_recording ()
{
  m_worker_lanes.resize (starpu_worker_get_count ());
  event facts;
  facts.kind = event_kind::worker;
  for (int worker = 0; worker < static_cast<int> (starpu_worker_get_count ());
       worker++)
    {
      char name[256] = "";
      starpu_worker_get_name (worker, name, sizeof name - 1);
      /* Cut off the part in parentheses, which names the device's model.  */
      name[strcspn (name, "(")] = '\0';
      std::string lane = name;
      lane.erase (lane.find_last_not_of (' ') + 1);
      facts.lane = m_worker_lanes[worker] = intern (lane);
      m_records.add (facts);
    }
  watch_copies ();
  subscriber = this;
}

void
run_observer::activate (site where, int rank, uint32_t available,
                        uint32_t preferred)
{
  m_available = available;
  m_preferred = preferred;
  if (rank != 0 || (m_has_read_variables ? !subscriber : !is_asked_for ()))
    return;
  records_lock lock (m_records.mutex);
  open_outputs (where);
  m_machine_advice = unused_cores_advice ();
  start_recording ();
}

void
run_observer::note_overhead (moment start, std::optional<site> where)
{
  if (!subscriber)
    return;
  records_lock lock (m_records.mutex);
  m_records.host.add_overhead (where ? intern (where->text ()) : 0, start);
}

/* The files belong to the process that first runs a task.  */
void
run_observer::note_fork (bool is_child)
{
  m_has_child = !is_child;
  if (is_child)
    subscriber = nullptr;
}

void
run_observer::finish ()
{
  if (m_has_read_variables ? !subscriber : m_has_child)
    return;
  records_lock lock (m_records.mutex);
  open_outputs ({ "libstarpu-gcc", 0 });
  flush_copies ();
  m_records.finish (m_ranks, m_machine_advice);
}

/* A long wait shows a line on a terminal, along with the report.  */
void
run_observer::still_waiting (site where, int seconds)
{
  /* Rank 0 does not know how far the others are.  */
  if (!wants_report () || !isatty (STDERR_FILENO) || m_ranks > 1)
    return;
  records_lock lock (m_records.mutex);
  if (seconds == 0)
    fputs ("\r\033[K", stderr);
  else
    fprintf (stderr,
             "\rstarpu-gcc: waiting at line %d for %d s: %" PRIu64
             " of %" PRIu64 " calls done\033[K",
             where.line, seconds,
             m_records.calls_made - m_records.calls_unfinished (),
             m_records.calls_made);
}

}

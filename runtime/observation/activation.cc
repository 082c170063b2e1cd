/* Starting and ending what STARPU_GCC_REPORT, _TRACE and _GRAPH ask for.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "activation.h"

#include "calls.h"
#include "copies.h"
#include "distribution.h"
#include "environment.h"
#include "machine.h"
#include "recorder.h"

#include <cstring>
#include <list>
#include <pthread.h>
#include <utility>

namespace starpu_gcc::observation
{

namespace
{

constexpr const char *trace_variable = "STARPU_GCC_TRACE";
constexpr const char *graph_variable = "STARPU_GCC_GRAPH";

bool has_read_variables;
bool has_child;
std::list<output_file> &files = *new std::list<output_file>;
std::string &machine_advice = *new std::string;

void
open_outputs (site where)
{
  if (std::exchange (has_read_variables, true))
    return;
  if (const char *path = value_of (trace_variable))
    records.outputs.push_back (
        make_trace (files.emplace_back (trace_variable, path, where)));
  if (const char *path = value_of (graph_variable))
    records.outputs.push_back (
        make_graph (files.emplace_back (graph_variable, path, where)));
  if (wants_report ())
    records.outputs.push_back (make_report ());
}

void
start_recording ()
{
  survey_lanes ();
  watch_copies ();
  is_on = true;
}

void
finish_outputs ()
{
  if (has_read_variables ? !on () : has_child)
    return;
  records_lock lock (records.mutex);
  open_outputs ({ "libstarpu-gcc", 0 });
  flush_copies ();
  records.finish (rank_count (), machine_advice);
}

__attribute__ ((constructor)) void
install_output_hooks ()
{
  /* The files belong to the process that first runs a task.  */
  pthread_atfork (
      nullptr, [] { has_child = true; }, [] { is_on = has_child = false; });
  /* This comes after the program's own handlers, which may call tasks.  */
  atexit (finish_outputs);
}

}

bool
wants_report ()
{
  const char *value = value_of ("STARPU_GCC_REPORT");
  return value && strcmp (value, "0") != 0;
}

bool
is_asked_for ()
{
  return wants_report () || value_of (trace_variable)
         || value_of (graph_variable);
}

void
activate (site where, int rank)
{
  if (rank != 0 || (has_read_variables ? !on () : !is_asked_for ()))
    return;
  records_lock lock (records.mutex);
  open_outputs (where);
  machine_advice = unused_cores_advice ();
  start_recording ();
}

void
defer_to_rank_0 (bool observes)
{
  records_lock lock (records.mutex);
  has_read_variables = true;
  records.outputs.clear ();
  for (; !files.empty (); files.pop_back ())
    files.back ().abandon ();
  records.sweep ();
  records.is_remote = observes;
  is_on = false;
  if (observes)
    start_recording ();
}

}

/* What is made of the events: the report, the trace and the graph.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_OUTPUT_H
#define STARPU_GCC_RUNTIME_OBSERVATION_OUTPUT_H

#include "observation/automatic-waits.h"
#include "observation/host-time.h"
#include "observation/output-file.h"
#include "observation/steps.h"

namespace starpu_gcc::observation
{

/* What is known only at the end.  */
struct run_summary
{
  chains critical_paths;
  bool is_path_complete;
  int ranks;
  std::string machine_advice;
  const automatic_waits &waits;
  const host_time &host;
  /* How often each piece of advice applied to two calls that a task made.  */
  const std::map<text_id, uint64_t> &nested_conflicts;
};

class output
{
public:
  virtual ~output () = default;

  /* Steps come after those that they follow, and otherwise in any order.  */
  virtual void add (const step &settled) = 0;
  virtual void finish (const run_summary &summary) = 0;
};

std::unique_ptr<output> make_report ();
std::unique_ptr<output> make_trace (output_file &file);
std::unique_ptr<output> make_graph (output_file &file);

}

#endif

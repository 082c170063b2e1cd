/* The notes that `verbose' asks for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/verbose.h"

#include "arguments.h"
#include "targets.h"

namespace starpu_gcc
{

namespace
{

/* In the order of starpu_gcc_mode.  */
const char *const mode_names[]
    = { "read", "read and write", "write only", "commute", "reduction" };

}

void
describe_task (const task &described)
{
  if (!settings.verbose)
    return;
  tree function = described.function;
  inform (DECL_SOURCE_LOCATION (function), "task %qD is %s", function,
          described.emitted ? "emitted in this file" : "defined elsewhere");

  for (const implementation &each : described.implementations)
    if (each.generated)
      inform (DECL_SOURCE_LOCATION (function),
              "task %qD has a generated %qs implementation", function,
              target_names ()[each.target]);
    else if (each.function == function)
      inform (DECL_SOURCE_LOCATION (function),
              "task %qD has its body as a %<cpu%> implementation", function);
    else
      inform (DECL_SOURCE_LOCATION (each.function),
              "task %qD has the %qs implementation %qD", function,
              target_names ()[each.target], each.function);

  for (const parameter &each : described.parameters)
    if (each.is_buffer ())
      inform (each.location, "task %qD has the buffer %qs: %s, %s", function,
              each.name.c_str (), mode_names[each.mode],
              each.extent || each.kind == STARPU_GCC_VECTOR
                  ? "with an extent"
                  : "in registered memory");
  for (const parameter &each : described.parameters)
    if (each.obstacle)
      inform (each.obstacle->location,
              "calls of task %qD that share %qs run in order, as its value %s",
              function, each.name.c_str (), each.obstacle->problem);
}

void
describe_call (location_t where, tree task)
{
  if (settings.verbose)
    inform (where, "this call submits task %qD", task);
}

}

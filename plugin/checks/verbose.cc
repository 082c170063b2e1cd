/* The notes that `verbose' asks for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/verbose.h"
#include "footprints/regions.h"

#include "arguments.h"
#include "targets.h"

namespace starpu_gcc
{

namespace
{

/* In the order of starpu_gcc_mode.  */
const char *const mode_names[]
    = { "read", "read and write", "write only", "commute", "reduction" };

void
describe_footprint (const task &described)
{
  if (!described.footprint)
    return;
  std::set<std::string> said;
  std::set<std::pair<location_t, bool>> unbounded_places;
  for (const footprints::region &each : described.footprint->inferred)
    {
      /* Every use of a stream implies this one.  */
      if ((each.flags & STARPU_GCC_IS_UNTRACKED)
          || each.name.rfind ("_ZGV", 0) == 0
          || (each.shape == STARPU_GCC_HIDDEN_STATE && !each.writes)
          || (each.parameter >= 0
              && described.parameters[each.parameter].origin
                     == STARPU_GCC_DECLARED))
        continue;
      std::string text
          = (each.flags & STARPU_GCC_IS_ATOMIC ? "uses atomically "
             : each.shape >= STARPU_GCC_FILE   ? "uses "
             : each.writes                     ? "writes "
                                               : "reads ")
            + describe_region (described.footprint->found.atoms, each);
      /* One call that is not followed may lead anywhere in many ways.  */
      if (each.shape == STARPU_GCC_ANYWHERE && each.parameter < 0
          && !unbounded_places.insert ({ each.origin->location, each.writes })
                  .second)
        continue;
      if (said.insert (text).second)
        inform (each.origin->location, "task %qD %s", described.function,
                text.c_str ());
    }
}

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
    if (each.is_buffer () && !each.implicit_value)
      inform (each.location, "task %qD has the buffer %qs: %s, %s", function,
              each.name.c_str (), mode_names[each.mode],
              each.extent || each.kind == STARPU_GCC_VECTOR ? "with an extent"
              : each.origin == STARPU_GCC_DECLARED ? "in registered memory"
                                                   : "with no extent");
  describe_footprint (described);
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

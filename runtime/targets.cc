/* Which targets a call may run on.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "targets.h"

#include "arguments.h"
#include "generated.h"
#include "workers.h"

namespace starpu_gcc
{

namespace
{

[[noreturn]] void
refuse_no_worker (const starpu_gcc_task &definition, uint32_t targets,
                  site where)
{
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (targets & target_mask (target))
      fatal (where,
             "no worker can run task '%s': this call can run only on %s, and "
             "the workers are %s; %s",
             definition.name, describe_targets (targets).c_str (),
             describe_targets (available_targets ()).c_str (),
             how_to_get_worker (target));
  fatal (where,
         "no worker can run task '%s': it has no implementation for a target "
         "that this StarPU supports; give it a body or a \"cpu\" "
         "implementation",
         definition.name);
}

/* Those of TARGETS that have room for the buffers of ARGUMENTS.  StarPU would
   look for room for ever, or abort.  */
uint32_t
keep_targets_with_room (uint32_t targets, const bound_arguments &arguments,
                        site where)
{
  if (targets == STARPU_CPU)
    return targets;
  const std::vector<buffer_argument> &buffers = arguments.buffers;
  const buffer_argument *largest = nullptr;
  size_t total = 0;
  for (auto each = buffers.begin (); each != buffers.end (); ++each)
    {
      auto same = [=] (auto &other) { return other.range == each->range; };
      if (std::none_of (buffers.begin (), each, same))
        total += each->range.size ();
      if (!largest || each->range.size () > largest->range.size ())
        largest = &*each;
    }
  if (!largest)
    return targets;

  uint32_t kept = targets & targets_with_room (total, largest->range.size ());
  if (!kept)
    fatal (where,
           "task '%s': this call can run only on %s, where there is no room "
           "for its %zu bytes of buffers, %zu of them in parameter '%s'; use "
           "smaller slices, or let it run on the CPU",
           arguments.task->name, describe_targets (targets).c_str (), total,
           largest->range.size (), largest->parameter->name);
  return kept;
}

void
note_fallback (const call &submitted, std::string_view reason)
{
  if (submitted.observed)
    observation::note_fallback (*submitted.observed, reason);
}

}

uint32_t
choose_targets (const call &submitted, const call_options &options)
{
  const linked_task &task = *submitted.task;
  const bound_arguments &arguments = submitted.arguments;
  const starpu_gcc_task &definition = *arguments.task;
  uint32_t targets = task.targets;
  auto [written, alias] = find_aliases (arguments, options.where);
  if (written && !(targets & available_targets () & STARPU_CPU))
    fatal (options.where,
           "task '%s': parameter '%s' is written and overlaps parameter '%s', "
           "so the call must run on the CPU, but there is no CPU %s; pass "
           "buffers that are the same or apart",
           definition.name, written->parameter->name, alias->parameter->name,
           targets & STARPU_CPU ? "worker" : "implementation");
  if (written && (targets & available_targets () & ~STARPU_CPU))
    note_fallback (submitted, std::string ("parameter '")
                                  + written->parameter->name
                                  + "' is written and overlaps parameter '"
                                  + alias->parameter->name + "'");
  if (written)
    return STARPU_CPU;

  if (options.target != STARPU_GCC_ANY_TARGET)
    {
      targets &= target_mask (options.target);
      if (!targets)
        fatal (options.where,
               "no worker can run task '%s': the call asks for target \"%s\", "
               "for which it has no implementation; give it one, or remove "
               "the 'target' clause",
               definition.name, target_name (options.target));
    }
  if (!(targets & available_targets ()))
    refuse_no_worker (definition, targets, options.where);
  if (auto [unfit, reason]
      = unfit_targets (task, arguments, targets & available_targets ());
      unfit)
    {
      note_fallback (submitted, reason);
      targets = (targets & ~unfit) | STARPU_CPU;
      if (!(targets & available_targets ()))
        fatal (options.where,
               "task '%s': its generated kernels cannot run this call, so it "
               "must run on the CPU, but there is no CPU worker; %s",
               definition.name, how_to_get_worker (STARPU_GCC_CPU));
    }
  targets &= available_targets ();
  if (targets != STARPU_CPU && (targets & STARPU_CPU)
      && fegetround () != FE_TONEAREST)
    {
      note_fallback (submitted,
                     "devices only round to nearest, and its caller does not");
      return STARPU_CPU;
    }
  uint32_t kept = keep_targets_with_room (targets, arguments, options.where);
  if (kept != targets)
    note_fallback (
        submitted,
        "the device has no room for its buffers; use smaller slices");
  return kept & preferred_targets () ? preferred_targets () : kept;
}

}

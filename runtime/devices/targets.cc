/* Which targets a call may run on.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "devices/device-set.h"

namespace starpu_gcc
{

namespace
{

/* TARGETS in words, as "cpu and opencl".  */
std::string
describe_targets (uint32_t targets)
{
  std::string result;
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (targets & target_mask (target))
      result += (result.empty () ? "" : " and ")
                + std::string (target_name (target));
  return result;
}

[[noreturn]] void
refuse_no_worker (const starpu_gcc_task &definition, uint32_t targets,
                  uint32_t available, site where)
{
  for (int target = 0; target < STARPU_GCC_TARGET_COUNT; target++)
    if (targets & target_mask (target))
      fatal (where,
             "no worker can run task '%s': this call can run only on %s, and "
             "the workers are %s; %s",
             definition.name, describe_targets (targets).c_str (),
             describe_targets (available).c_str (), how_to_get_worker (target));
  fatal (where,
         "no worker can run task '%s': it has no implementation for a target "
         "that this StarPU supports; give it a body or a \"cpu\" "
         "implementation",
         definition.name);
}

/* Two of ACCESSES that only shared memory can serve, because they overlap,
   differ and are not both reads; or nulls.  The first is a write.  Code that
   IS_GENERATED uses nothing in place.  */
std::pair<const byte_access *, const byte_access *>
find_aliases (const access_list &accesses, bool is_generated)
{
  for (const byte_access &written : accesses)
    for (const byte_access &other : accesses)
      {
        bool has_region = written.is_in_place () || other.is_in_place ();
        if (!written.writes () || written.parameter == other.parameter
            || (has_region && is_generated) || !other.overlaps (written))
          continue;
        /* A constant is on the host, whatever the target.  */
        if (!other.has_same_bytes (written) || other.is_constant ()
            || written.region || other.region)
          return { &written, &other };
      }
  return {};
}

}

/* TARGETS, without those where the generated kernels cannot run CALL.  REASON
   is set to why.  */
uint32_t
device_set::keep_fit_targets (const footprint &call, uint32_t targets,
                              const char *&reason) const
{
  uint32_t fit = targets;
  const starpu_gcc_generated *checked = nullptr;
  for (const auto &[id, worker] : workers)
    if (const starpu_gcc_generated *code
        = linked (*call.task).generated[worker.target];
        code && (targets & target_mask (worker.target)))
      {
        checked = code;
        if (!worker.can_run (*code))
          fit &= ~target_mask (worker.target);
      }
  reason = "the device lacks something that its generated kernels need, such "
           "as double precision, exact floats or room for their tables";
  if (!checked
      || assumptions_hold (*checked, *call.task, call.packed, call.accesses))
    return fit;
  reason = "its arguments break what its generated kernels assume, such as "
           "that buffers are apart and that loops stay within their extents; "
           "the plugin's 'verbose' argument lists that";
  return targets & STARPU_CPU;
}

/* Those of TARGETS whose every worker has room for the buffers of CALL.  StarPU
   would look for room for ever, or abort.  */
uint32_t
device_set::keep_targets_with_room (const footprint &call,
                                    uint32_t targets) const
{
  const access_list &buffers = call.accesses;
  const byte_access *largest = nullptr;
  size_t total = 0;
  for (auto each = buffers.begin (); each != buffers.end (); ++each)
    {
      if (each->is_in_place ())
        continue;
      auto same = [=] (auto &other) { return other.range == each->range; };
      if (std::none_of (buffers.begin (), each, same))
        total += each->device_end ();
      if (!largest || each->device_end () > largest->device_end ())
        largest = &*each;
    }
  if (!largest)
    return targets;

  uint32_t kept = targets;
  for (const auto &[id, worker] : workers)
    if (total > worker.capacity
        || largest->device_end () > worker.largest_allocation)
      kept &= ~target_mask (worker.target);
  if (!kept)
    fatal (call.where,
           "task '%s': this call can run only on %s, where there is no room "
           "for its %zu bytes of buffers, %zu of them in parameter '%s'; use "
           "smaller slices, or let it run on the CPU",
           call.task->name, describe_targets (targets).c_str (), total,
           largest->device_end (), largest->parameter->name);
  return kept;
}

uint32_t
device_set::choose_targets (const footprint &call, int asked,
                            observation::step *observed) const
{
  uint32_t targets = linked (*call.task).targets;
  if ((targets & available) == STARPU_CPU && asked <= STARPU_GCC_CPU)
    return STARPU_CPU;
  const char *name = call.task->name;
  auto fall_back = [=] (std::string_view reason) {
    if (observed)
      notify (&observer::fell_back, *observed, reason);
  };

  bool is_generated = linked (*call.task).generated[STARPU_GCC_OPENCL]
                      || linked (*call.task).generated[STARPU_GCC_CUDA];
  if (call.unsized
      && ((asked > STARPU_GCC_CPU && !is_generated)
          || !(targets & available & STARPU_CPU)))
    call.refuse_unsized (*call.unsized);
  if ((call.unsized || (call.unbounded && is_generated))
      && (targets & available & ~STARPU_CPU))
    {
      fall_back (std::string ("the bytes of '")
                 + (call.unsized ? call.unsized->name : call.unbounded)
                 + "' are not known; declare or state them");
      return STARPU_CPU;
    }
  if (auto [written, alias] = find_aliases (
          call.accesses, !linked (*call.task).has_other_code
                             && !linked (*call.task).first[STARPU_GCC_OPENCL]
                             && !linked (*call.task).first[STARPU_GCC_CUDA]);
      written)
    {
      std::string reason = std::string ("parameter '") + written->name ()
                           + "' is written and overlaps parameter '"
                           + alias->name () + "'";
      if (!(targets & available & STARPU_CPU))
        fatal (call.where,
               "task '%s': %s, so the call must run on the CPU, but there is "
               "no CPU %s; pass buffers that are the same or apart",
               name, reason.c_str (),
               targets & STARPU_CPU ? "worker" : "implementation");
      if (targets & available & ~STARPU_CPU)
        fall_back (reason);
      return STARPU_CPU;
    }

  if (asked != STARPU_GCC_ANY_TARGET && !(targets &= target_mask (asked)))
    fatal (call.where,
           "no worker can run task '%s': the call asks for target \"%s\", "
           "for which it has no implementation; give it one, or remove "
           "the 'target' clause",
           name, target_name (asked));
  if (!(targets & available))
    refuse_no_worker (*call.task, targets, available, call.where);
  targets &= available;

  const char *reason;
  if (uint32_t fit = keep_fit_targets (call, targets, reason); fit != targets)
    {
      fall_back (reason);
      targets = (fit | STARPU_CPU) & available;
      if (!targets)
        fatal (call.where,
               "task '%s': its generated kernels cannot run this call, so it "
               "must run on the CPU, but there is no CPU worker; %s",
               name, how_to_get_worker (STARPU_GCC_CPU));
    }

  if (targets != STARPU_CPU && (targets & STARPU_CPU)
      && fegetround () != FE_TONEAREST)
    {
      fall_back ("devices only round to nearest, and its caller does not");
      return STARPU_CPU;
    }
  uint32_t kept = keep_targets_with_room (call, targets);
  if (kept != targets)
    fall_back ("the device has no room for its buffers; use smaller slices");
  return kept & preferred ? preferred : kept;
}

}

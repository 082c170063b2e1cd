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

/* The typical ratio of a call's real time on CPUs to least_time_on_cpus.  */
constexpr double usual_slowness = 8;

/* The microseconds that the tiles of CALL cost on a device, where each row has
   a handle and copies of its own.  A few rows count as none.  */
double
cost_of_rows (const footprint &call)
{
  constexpr size_t few_rows = 256;
  constexpr double cost_of_row = 25;
  size_t rows = 0;
  for (const byte_access &each : call.accesses)
    rows += each.is_part () ? each.rows () : 0;
  return rows > few_rows ? cost_of_row * static_cast<double> (rows) : 0;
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

/* Take out of PLACES each worker that IS_UNFIT, and the targets that are then
   of no use.  */
template <typename Test>
void
device_set::drop_workers (call_places &places, Test is_unfit) const
{
  /* A program's own context has another scheduler.  */
  bool may_skip
      = may_skip_workers
        && starpu_sched_ctx_get_context () % STARPU_NMAX_SCHED_CTXS == 0;
  uint32_t kept = STARPU_CPU;
  for (const auto &[id, worker] : workers)
    if (!(places.targets & target_mask (worker.target))
        || places.has_unfit (id))
      continue;
    else if (!is_unfit (worker))
      kept |= target_mask (worker.target);
    else if (may_skip && id < 64)
      places.unfit_workers |= uint64_t{ 1 } << id;
    else
      places.targets &= ~target_mask (worker.target);
  places.targets &= kept;
}

/* Take out of PLACES those where the generated kernels cannot run CALL, and
   return why.  */
const char *
device_set::drop_unable (const footprint &call, call_places &places) const
{
  const starpu_gcc_generated *checked = nullptr;
  drop_workers (places, [&] (const device_worker &worker) {
    const starpu_gcc_generated *code
        = linked (*call.task).generated[worker.target];
    return code && !worker.can_run (*(checked = code));
  });
  if (!checked
      || assumptions_hold (*checked, *call.task, call.packed, call.accesses))
    return "the device lacks something that its generated kernels need, such "
           "as double precision, exact floats or room for their tables";
  places.targets &= STARPU_CPU;
  return "its arguments break what its generated kernels assume, such as "
         "that buffers are apart and that loops stay within their extents; "
         "the plugin's 'verbose' argument lists that";
}

/* Take out of PLACES those with no room for the buffers of CALL.  StarPU would
   look for room for ever, or abort.  */
void
device_set::drop_too_small (const footprint &call, call_places &places) const
{
  const access_list &buffers = call.accesses;
  const byte_access *largest = nullptr;
  size_t total = 0;
  size_t counted = 0;
  for (auto each = buffers.begin (); each != buffers.end (); ++each)
    {
      if (each->is_in_place ())
        continue;
      /* The parts of one buffer come in a row, and share its room.  */
      if (each == buffers.begin () || each[-1].parameter != each->parameter)
        counted = 0;
      auto same = [=] (auto &other) { return other.range == each->range; };
      if (each->device_end () > counted
          && (each->is_part () || std::none_of (buffers.begin (), each, same)))
        total += each->device_end ()
                 - std::exchange (counted, each->device_end ());
      if (!largest || each->device_end () > largest->device_end ())
        largest = &*each;
    }
  if (!largest)
    return;

  uint32_t targets = places.targets;
  drop_workers (places, [&] (const device_worker &worker) {
    /* StarPU cuts small CUDA buffers out of chunks of this size.  */
    size_t least = worker.target == STARPU_GCC_CUDA ? size_t{ 32 } << 20 : 0;
    return std::max (total, least) > worker.capacity
           || largest->device_end () > worker.largest_allocation;
  });
  if (!places.targets)
    fatal (call.where,
           "task '%s': this call can run only on %s, where there is no room "
           "for its %zu bytes of buffers, %zu of them in parameter '%s'; use "
           "smaller slices, or let it run on the CPU",
           call.task->name, describe_targets (targets).c_str (), total,
           largest->device_end (), largest->parameter->name);
}

call_places
device_set::choose_places (const footprint &call, int asked,
                           observation::step *observed) const
{
  uint32_t targets = linked (*call.task).targets;
  if ((targets & available) == STARPU_CPU && asked <= STARPU_GCC_CPU)
    return {};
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
      return {};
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
      return {};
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

  call_places places{ targets };
  if (const char *reason = drop_unable (call, places);
      places.targets != targets)
    {
      fall_back (reason);
      targets = places.targets = (places.targets | STARPU_CPU) & available;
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
      return {};
    }
  drop_too_small (call, places);
  if (places.targets != targets)
    fall_back ("the device has no room for its buffers; use smaller slices");
  if (places.targets & preferred)
    places.targets = preferred;
  else if (is_generated && places.targets != STARPU_CPU
           && (places.targets & STARPU_CPU)
           && cost_of_rows (call)
                  > usual_slowness * least_time_on_cpus (call, places.targets))
    {
      fall_back ("its tiles have too many rows to send to a device one by one; "
                 "declare the extents of the whole arrays");
      return {};
    }
  return places;
}

bool
device_set::can_gather (const handle_binding &binding, uint32_t targets) const
{
  /* A parameter's parts share one block.  */
  std::map<const starpu_gcc_parameter *, size_t> blocks;
  for (const bound_buffer &each : binding.buffers)
    if (each.is_part () || each.piece_count > 1)
      blocks[each.parameter]
          = std::max (blocks[each.parameter], each.device_end ());
  size_t total = 0;
  for (auto [parameter, size] : blocks)
    total += size;
  return std::all_of (workers.begin (), workers.end (), [&] (const auto &each) {
    return !(targets & target_mask (each.second.target))
           || total <= each.second.room_for_gathering ();
  });
}

double
device_set::least_time_on_cpus (const footprint &call, uint32_t targets) const
{
  /* Upper bounds on what one core can do in a microsecond.  */
  constexpr double statements_a_core = 32000;
  constexpr double bytes_a_core = 16000;
  /* Calls below this many microseconds on one core get no bound, as the cost of
     a launch could outweigh the difference.  */
  constexpr double large_call = 50;

  const starpu_gcc_generated *code = nullptr;
  for (const auto &[id, worker] : workers)
    if (!code && !worker.shares_cores
        && (targets & target_mask (worker.target)))
      code = linked (*call.task).generated[worker.target];
  if (!code || !(targets & STARPU_CPU))
    return 0;
  int64_t statements = 0;
  std::vector<int64_t> sizes;
  code->count_work (call.packed, list_sizes (*call.task, call.accesses, sizes),
                    &statements);
  double time = std::max (static_cast<double> (statements) / statements_a_core,
                          static_cast<double> (call.bytes) / bytes_a_core);
  return time < large_call ? 0 : time / starpu_cpu_worker_get_count ();
}

}

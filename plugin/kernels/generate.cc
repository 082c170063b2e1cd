/* From a task's body to its plans: the passes, in their order.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/generate.h"

#include "kernels/dialects.h"
#include "kernels/listing.h"
#include "kernels/normalize.h"
#include "kernels/plan.h"
#include "kernels/skeletons/skeletons.h"
#include "kernels/verifier.h"
#include "kernels/work.h"

namespace starpu_gcc::ir
{

namespace
{

void
refuse_writes_to_constants (const function &source)
{
  for_each_statement (source.body, [&] (const statement &each) {
    if (!each.is (action::assign) || !is_in_buffer (each.target))
      return;
    expr handle = root_of (each.target);
    if (source.read_only.count (handle))
      throw refusal{ each.where,
                     "it writes the const buffer '" + handle->name + "'" };
  });
}

/* The condition that every proof assumes: a buffer that is written is not also
   another of the buffers.  The runtime deals with buffers that overlap in
   part.  */
expr
buffers_are_distinct (const function &source)
{
  effects all (source.body);
  expr_set written;
  expr_set used;
  for (expr handle : all.stored)
    for (expr buffer : buffers_of (handle))
      written.insert (buffer);
  for (expr variable : all.used)
    if (source.lengths.count (variable))
      used.insert (variable);

  expr condition = truth_value (true);
  expr nothing = number (0);
  for (expr a : used)
    for (expr b : used)
      if (a < b && (written.count (a) || written.count (b)))
        condition = both (condition, either (negation (equal (a, b)),
                                             equal (source.lengths.at (a)
                                                        * source.lengths.at (b),
                                                    nothing)));
  return condition;
}

/* A device gets a null pointer for an empty buffer, which the body must not be
   able to tell.  */
expr
nulls_are_true (const function &source)
{
  expr_set tested;
  for_each_statement (source.body, [&] (const statement &each) {
    for_each_operand (each, [&] (expr operand) {
      contains (operand, [&] (expr e) {
        if ((e.is (op::equal) || e.is (op::not_equal))
            && e[0]->type->is_handle ())
          for (expr side : e->operands)
            for (expr buffer : buffers_of (side))
              tested.insert (buffer);
        return false;
      });
    });
  });
  expr condition = truth_value (true);
  for (expr handle : tested)
    if (source.lengths.count (handle))
      condition = both (condition, either (negation (truth (handle)),
                                           truth (source.lengths.at (handle))));
  return condition;
}

/* The condition that BODY has enough work to be worth sharing out on DEVICE,
   rather than running as it was written.  */
expr
is_worth_sharing (const statements &body, const machine &device)
{
  return is_steady (body) ? less (device.small_nest / number (8),
                                  work_of (body, {}, effects (body)))
                          : truth_value (true);
}

bool
has_doubles (type_ref type)
{
  for (const field &each : type->fields)
    if (has_doubles (each.type))
      return true;
  return type->element ? has_doubles (type->element) : type == real_of (8);
}

requirements
requirements_of (const statements &plan)
{
  requirements needs;
  expr_set tables;
  auto note = [&] (expr e) {
    bool is_float = e->type == real_of (4);
    needs.floats |= is_float;
    needs.doubles |= has_doubles (e->type);
    needs.exact_floats
        |= is_float
           && (e.is (op::divide) || (e.is (op::call) && e->name == "sqrt"));
    if (e->where == storage::table && tables.insert (e).second)
      needs.table_bytes += e->type->size;
    return false;
  };
  for (const statement *launch : launches_in (plan))
    {
      size_t bytes = 0;
      for (expr each : launch->launched->parameters)
        bytes += each->type->size;
      needs.argument_bytes = std::max (needs.argument_bytes, bytes);
      for_each_statement (launch->body, [&] (const statement &each) {
        needs.long_atomics
            |= each.is (action::atomic) && each.target->type->size == 8;
        for_each_operand (each, [&] (expr e) { contains (e, note); });
      });
    }
  return needs;
}

}

generated_code
generate (function &source, const generator_options &options)
{
  listing lister;
  device_kind kind = device_kind::cpu;
  pass_observer passed
      = [&] (const std::string &pass, stage reached, const statements &body) {
          if (options.listing)
            *options.listing += lister.after (pass, body);
          if (options.verify)
            verify (pass, reached, kind, body);
        };

  passed ("translation", stage::loops, source.body);
  assumptions assumed;
  normalize (source.body, assumed, passed);
  refuse_writes_to_constants (source);
  renew_budget ();
  privatize_aggregates (source.body);
  passed ("privatization", stage::loops, source.body);

  generated_code result;
  result.units = variable ("units", int64 (), storage::parameter);
  result.small_nest = variable ("small_nest", int64 (), storage::parameter);
  std::map<uint64_t, verdict> parallel;
  /* For devices, and for the host.  */
  std::map<uint64_t, std::string> rescheduled[2];
  bool has_nests[2] = {};
  expr at_call = assumed.at_call;
  for (device_kind each :
       { device_kind::cpu, device_kind::gpu, device_kind::host })
    {
      kind = each;
      bool is_cpu = kind == device_kind::cpu;
      bool is_host = kind == device_kind::host;
      std::string for_device = is_host  ? " for the host"
                               : is_cpu ? " for CPUs"
                                        : " for GPUs";
      machine device{ kind, is_cpu, result.units, source.lengths,
                      result.small_nest };
      schedule chosen = make_schedule (source.body, device);
      passed ("schedule" + for_device, stage::nests, chosen.body);
      rescheduled[is_host].merge (chosen.rescheduled_loops);
      parallel.merge (chosen.parallel_loops);
      has_nests[is_host] |= has_nest (chosen.body) || has_tiles (chosen.body);
      apply_skeletons (chosen.body, device);
      passed ("skeletons" + for_device, stage::launches, chosen.body);
      if (is_host)
        {
          result.native = std::move (chosen.body);
          result.native_condition
              = both (both (at_call, chosen.condition),
                      is_worth_sharing (source.body, device));
          continue;
        }
      assumed.add (chosen.condition);
      make_plan (chosen.body, legal_name (source.name) + (is_cpu ? "_cpu" : ""),
                 is_cpu ? private_bytes_limit : gpu_private_bytes_limit);
      passed ("plan" + for_device, stage::plan, chosen.body);
      result.variants.push_back (
          { chosen.body, requirements_of (chosen.body) });
    }
  if (!has_nests[false])
    result.variants.clear ();
  if (!has_nests[true])
    result.native.clear ();

  result.condition
      = both (both (buffers_are_distinct (source), nulls_are_true (source)),
              assumed.at_call);
  result.remarks = remark_on_loops (
      source.body, parallel,
      options.verbose || !(has_nests[false] || has_nests[true]));
  result.rescheduled_for_devices = std::move (rescheduled[false]);
  result.rescheduled_for_host = std::move (rescheduled[true]);
  return result;
}

}

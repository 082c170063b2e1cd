/* Emitting an implementation that was generated from a task's body.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/plans.h"

#include "lowering/generated.h"

#include "kernels/work.h"
#include "lowering/programs.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

int
need_flags (const ir::requirements &needs)
{
  return (needs.floats ? STARPU_GCC_NEEDS_FLOATS : 0)
         | (needs.doubles ? STARPU_GCC_NEEDS_DOUBLES : 0)
         | (needs.exact_floats ? STARPU_GCC_NEEDS_EXACT_FLOATS : 0)
         | (needs.long_atomics ? STARPU_GCC_NEEDS_LONG_ATOMICS : 0);
}

}

tree
define_generated (const std::string &symbol, const task &owner,
                  const packed_arguments &packed, const implementation &emitted)
{
  const offloaded_task &generated = *emitted.generated;
  location_t where = DECL_SOURCE_LOCATION (owner.function);

  host_function check (symbol + ".check", where,
                       { "arguments", "sizes", "holds" });
  check.bind_arguments (owner, packed, generated.source);
  check.add (
      assign (read_member (check.parameter (2), { "", 0, integer_type_node }),
              check.value (generated.code.condition)));
  tree checker = check.finish ();

  const ir::statements &body = generated.source.code.body;
  host_function count (symbol + ".work", where,
                       { "arguments", "sizes", "count" });
  count.bind_arguments (owner, packed, generated.source);
  count.add (assign (
      read_member (count.parameter (2), { "", 0, long_integer_type_node }),
      count.value (ir::is_steady (body)
                       ? ir::work_of (body, {}, ir::effects (body))
                       : ir::number (0))));
  tree counter = count.finish ();

  tree runners[2] = { null_pointer_node, null_pointer_node };
  ir::requirements all;
  int needs = 0;
  bool is_cuda = emitted.target == STARPU_GCC_CUDA;
  for (size_t kind = is_cuda; kind < 2; kind++)
    {
      const ir::variant &variant = generated.code.variants[kind];
      host_function run (symbol + ".run" + std::to_string (kind), where,
                         { "arguments", "sizes" });
      run.bind_arguments (owner, packed, generated.source);
      run.set (generated.code.units,
               call (where, RUNTIME_FUNCTION (starpu_gcc_device_units), {}));
      run.set (generated.code.small_nest,
               call (where, RUNTIME_FUNCTION (starpu_gcc_small_nest), {}));
      run.add_plan (
          variant.plan,
          embed_program (emitted.target, "the task " + owner.name,
                         is_cuda ? generated.cuda : generated.opencl[kind],
                         true));
      runners[kind] = address_of (run.finish ());
      needs |= need_flags (variant.needs);
      all.table_bytes = std::max (all.table_bytes, variant.needs.table_bytes);
      all.argument_bytes
          = std::max (all.argument_bytes, variant.needs.argument_bytes);
    }

  using described = starpu_gcc_generated;
  return static_variable (
      symbol + ".generated",
      structure (
          "starpu_gcc_generated", sizeof (described),
          { { MEMBER (described, check), address_of (checker) },
            { MEMBER (described, count_work), address_of (counter) },
            { MEMBER (described, run_on_cpu), runners[0] },
            { MEMBER (described, run_on_gpu), runners[1] },
            { MEMBER (described, needs), int_constant (needs) },
            { MEMBER (described, table_bytes), size_int (all.table_bytes) },
            { MEMBER (described, argument_bytes),
              size_int (all.argument_bytes) } }));
}

}

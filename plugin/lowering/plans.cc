/* Turning the host's part of a plan into GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/plan.h"

#include "lowering/plans.h"

#include "lowering/programs.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

host_function::host_function (const std::string &symbol, location_t where,
                              const std::vector<const char *> &pointer_names)
    : ir_function (symbol, where, pointer_parameters (pointer_names, where))
{
  /* Devices' compilers allow what a sanitizer or a trap would not.  */
  m_wraps = true;
}

tree
host_function::in_buffer (ir::expr place)
{
  tree type = tree_type_of (place->type);
  tree copy = local (type, "fetched");
  return save_expr (build2 (COMPOUND_EXPR, type,
                            call (m_where, RUNTIME_FUNCTION (starpu_gcc_fetch),
                                  { address_of (copy), value (root_of (place)),
                                    offset (place), TYPE_SIZE_UNIT (type) }),
                            copy));
}

tree
host_function::launch (const ir::statement &source)
{
  std::vector<tree> global;
  std::vector<tree> items;
  for (size_t i = 0; i < source.value->operands.size (); i += 2)
    {
      global.push_back (value (source.value[i] * source.value[i + 1]));
      items.push_back (value (source.value[i + 1]));
    }
  std::vector<tree> code;
  std::vector<kernel_argument> arguments;
  for (ir::expr each : source.launched->parameters)
    if (each->where != ir::storage::counter)
      arguments.push_back ({ address (each), size_int (each->type->size) });
    else
      {
        /* Here it has more bits than in the kernel.  */
        tree copy = local (tree_type_of (each->type), "counter");
        code.push_back (assign (copy, value (each)));
        arguments.push_back (
            { address_of (copy), size_int (each->type->size) });
      }
  code.push_back (launch_kernel (function (), m_where, m_program,
                                 source.launched->name, global, items,
                                 arguments));
  return in_sequence (code);
}

tree
host_function::lower_special (const ir::statement &source)
{
  if (source.is (ir::action::launch))
    return launch (source);
  gcc_assert (source.is (ir::action::allocate));
  int slot = m_slots.try_emplace (source.target, m_slots.size ()).first->second;
  ir::expr size
      = ir::number (static_cast<int64_t> (source.target->type->element->size));
  return assign (
      variable (source.target),
      call (m_where, RUNTIME_FUNCTION (starpu_gcc_scratch),
            { int_constant (slot),
              value (larger (source.value, ir::number (1)) * size) }));
}

void
host_function::add_plan (const ir::statements &plan, tree program)
{
  m_program = program;
  add (lower (plan));
}

}

/* Embedding a kernel, and launching it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/launch.h"

#include "frontend/extents.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

kernel_argument
argument_for (const parameter &passed, tree parm)
{
  if (passed.kind == STARPU_GCC_CONSTANT)
    return { parm, TYPE_SIZE_UNIT (passed.element) };
  if (!passed.is_buffer ())
    return { address_of (parm), TYPE_SIZE_UNIT (TREE_TYPE (parm)) };
  tree holder = passed.copied_class ? parm : address_of (parm);
  return { fold_build_pointer_plus_hwi (
               fold_convert (ptr_type_node, holder),
               static_cast<HOST_WIDE_INT> (passed.pointer_offset)),
           TYPE_SIZE_UNIT (ptr_type_node) };
}

void
define_launcher (const task &owner, const implementation &launcher)
{
  const kernel_launch &launch = *launcher.launch;
  std::vector<tree> parms;
  std::vector<kernel_argument> arguments;
  for (const parameter &each : owner.parameters)
    {
      parms.push_back (copy_node (each.decl));
      DECL_CONTEXT (parms.back ()) = launcher.function;
      arguments.push_back (argument_for (each, parms.back ()));
    }

  function_builder body (launcher.function, parms);
  tree program = embed_program (launcher.target, launch.file, launch.source);
  body.add (launch_kernel (body.function (), launch.location, program,
                           launch.kernel, { launch.size }, {}, arguments));
  body.finish ();
}

}

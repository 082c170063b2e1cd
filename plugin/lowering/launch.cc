/* Embedding a kernel, and launching it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/launch.h"

#include "frontend/extents.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

tree
describe_kernel (const implementation &launcher, const kernel_launch &launch)
{
  /* Kernels of one file share its text, and so one build on each device.  */
  static std::unordered_map<std::string, tree> programs;
  tree &program = programs[launch.source];
  using described = starpu_gcc_program;
  if (!program)
    program = static_variable (
        symbol_for (launcher.function, "program"),
        structure (
            "starpu_gcc_program", sizeof (described),
            { { MEMBER (described, target), int_constant (launcher.target) },
              { MEMBER (described, name), string_constant (launch.file) },
              { MEMBER (described, image), string_constant (launch.source) },
              { MEMBER (described, image_size),
                size_int (launch.source.size ()) } }));

  using kernel = starpu_gcc_kernel;
  return static_variable (
      symbol_for (launcher.function, "kernel"),
      structure (
          "starpu_gcc_kernel", sizeof (kernel),
          { { MEMBER (kernel, program), address_of (program) },
            { MEMBER (kernel, name), string_constant (launch.kernel) },
            { MEMBER (kernel, file), file_constant (launch.location) },
            { MEMBER (kernel, line), line_constant (launch.location) } }));
}

/* The address and size of what a kernel gets for PASSED, which is in PARM.  */
std::pair<tree, tree>
kernel_argument (const parameter &passed, tree parm)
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

}

void
define_launcher (const task &owner, const implementation &launcher)
{
  const kernel_launch &launch = *launcher.launch;
  std::vector<tree> parms;
  std::vector<tree> addresses;
  std::vector<tree> sizes;
  for (const parameter &each : owner.parameters)
    {
      parms.push_back (copy_node (each.decl));
      DECL_CONTEXT (parms.back ()) = launcher.function;
      auto [address, size] = kernel_argument (each, parms.back ());
      addresses.push_back (address);
      sizes.push_back (size);
    }

  function_builder body (launcher.function, parms);
  auto array = [&] (tree element, const std::vector<tree> &values) {
    return address_of (body.evaluate (array_of (element, values), "array"));
  };
  body.add (call (
      launch.location, RUNTIME_FUNCTION (starpu_gcc_launch),
      { address_of (describe_kernel (launcher, launch)), integer_one_node,
        array (long_long_integer_type_node, { launch.size }), null_pointer_node,
        size_int (parms.size ()), array (ptr_type_node, addresses),
        array (size_type_node, sizes) }));
  body.finish ();
}

}

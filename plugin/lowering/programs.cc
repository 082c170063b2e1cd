/* Embedding device code in the object, and launching its kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/programs.h"

#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

std::string
new_symbol (const char *kind)
{
  static int count;
  return std::string ("starpu_gcc.") + kind + std::to_string (count++);
}

tree
describe_kernel (location_t where, tree program, const std::string &name)
{
  using described = starpu_gcc_kernel;
  return static_variable (
      new_symbol ("kernel"),
      structure ("starpu_gcc_kernel", sizeof (described),
                 { { MEMBER (described, program), address_of (program) },
                   { MEMBER (described, name), string_constant (name) },
                   { MEMBER (described, file), file_constant (where) },
                   { MEMBER (described, line), line_constant (where) } }));
}

}

tree
embed_program (starpu_gcc_target target, const std::string &name,
               const std::string &image, bool generated)
{
  static std::unordered_map<std::string, tree> programs;
  tree &program = programs[image];
  using described = starpu_gcc_program;
  if (!program)
    program = static_variable (
        new_symbol ("program"),
        structure (
            "starpu_gcc_program", sizeof (described),
            { { MEMBER (described, target), int_constant (target) },
              { MEMBER (described, generated), int_constant (generated) },
              { MEMBER (described, name), string_constant (name) },
              { MEMBER (described, image), string_constant (image) },
              { MEMBER (described, image_size), size_int (image.size ()) } }));
  return program;
}

tree
launch_kernel (tree function, location_t where, tree program,
               const std::string &kernel, const std::vector<tree> &global,
               const std::vector<tree> &local,
               const std::vector<kernel_argument> &arguments)
{
  tree arrays = NULL_TREE;
  std::vector<tree> code;
  auto array = [&] (tree element, const std::vector<tree> &values) {
    if (values.empty ())
      return null_pointer_node;
    tree value = array_of (element, values);
    tree variable = local_variable (function, TREE_TYPE (value), "array");
    DECL_CHAIN (variable) = std::exchange (arrays, variable);
    code.push_back (assign (variable, value));
    return address_of (variable);
  };

  std::vector<tree> addresses;
  std::vector<tree> sizes;
  for (const kernel_argument &each : arguments)
    {
      addresses.push_back (each.address);
      sizes.push_back (each.size);
    }
  tree launch = call (
      where, RUNTIME_FUNCTION (starpu_gcc_launch),
      { address_of (describe_kernel (where, program, kernel)),
        size_int (global.size ()), array (long_long_integer_type_node, global),
        array (long_long_integer_type_node, local),
        size_int (arguments.size ()), array (ptr_type_node, addresses),
        array (size_type_node, sizes) });
  code.push_back (launch);
  tree result = build3 (BIND_EXPR, void_type_node, arrays, in_sequence (code),
                        NULL_TREE);
  TREE_SIDE_EFFECTS (result) = 1;
  return result;
}

}

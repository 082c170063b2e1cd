/* Calls of the runtime and its structures, from their C declarations.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_RUNTIME_H
#define STARPU_GCC_PLUGIN_LOWERING_RUNTIME_H

#include "lowering/build.h"

#include <type_traits>

namespace starpu_gcc
{

/* The tree type for our own type T.  All pointers are alike.  */
template <typename T>
tree
tree_type ()
{
  if constexpr (std::is_void_v<T>)
    return void_type_node;
  else if constexpr (std::is_pointer_v<T>)
    return ptr_type_node;
  else if constexpr (std::is_array_v<T>)
    return build_array_type_nelts (tree_type<std::remove_extent_t<T>> (),
                                   std::extent_v<T>);
  else
    return lang_hooks.types.type_for_size (8 * sizeof (T),
                                           std::is_unsigned_v<T>);
}

template <typename Function> struct signature;

template <typename Result, typename... Parameters>
struct signature<Result (Parameters...)>
{
  static tree
  type ()
  {
    return build_function_type_list (tree_type<Result> (),
                                     tree_type<Parameters> ()..., NULL_TREE);
  }
};

/* The external function called NAME.  */
tree external_function (const char *name, tree type);

/* The runtime's function NAME.  */
#define RUNTIME_FUNCTION(name)                                                 \
  external_function (#name, signature<decltype (name)>::type ())

/* A call of FUNCTION at WHERE.  ARGUMENTS are converted as need be.  */
tree call (location_t where, tree function, std::vector<tree> arguments);

/* A call of FUNCTION, which is the program's, with ARGUMENTS as its parameters
   hold them.  */
tree call_as_declared (location_t where, tree function,
                       std::vector<tree> arguments);

/* As `call', for a function that first takes a file name and a line.  */
tree call_with_site (location_t where, tree function,
                     std::vector<tree> arguments);

/* The line that a user takes WHERE for: not one inside a macro.  */
std::string user_file (location_t where);
tree file_constant (location_t where);
tree line_constant (location_t where);

/* A member of one of our structures, or of StarPU's.  */
struct member
{
  const char *name;
  size_t offset;
  tree type;
};

#define MEMBER(structure, name)                                                \
  member                                                                       \
  {                                                                            \
#name, offsetof(structure, name),                                          \
        tree_type < std::remove_cv_t < decltype(structure::name)>>()           \
  }

/* The value of MEMBER in the structure at POINTER.  */
tree read_member (tree pointer, const member &read);

/* A constant structure of SIZE bytes, zero but for the members that are given.
   Its type is called NAME, and has just those.  */
tree structure (const char *name, size_t size,
                std::vector<std::pair<member, tree>> values);

}

#endif

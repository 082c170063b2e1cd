/* The function that a task's callers reach, and those that StarPU calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* This goes before GCC's headers.  */
#include <starpu.h>

#include "lowering/wrapper.h"

#include "lowering/runtime.h"
#include "lowering/sizes.h"

namespace starpu_gcc
{

namespace
{

/* The call of starpu_task_insert that INSERTION describes.  */
tree
insert_task (location_t where, tree codelet, tree insertion)
{
  auto tag
      = [] (int value) { return build_int_cst (integer_type_node, value); };
  auto get = [=] (const member &read) { return read_member (insertion, read); };
  using from = starpu_gcc_insertion;
  tree function = external_function (
      "starpu_task_insert", build_varargs_function_type_list (
                                integer_type_node, ptr_type_node, NULL_TREE));
  return call (
      where, function,
      { address_of (codelet), tag (STARPU_DATA_MODE_ARRAY),
        get (MEMBER (from, handles)), get (MEMBER (from, handle_count)),
        tag (STARPU_CL_ARGS_NFREE), get (MEMBER (from, argument)),
        get (MEMBER (from, argument_size)), tag (STARPU_PRIORITY),
        get (MEMBER (from, priority)), tag (STARPU_EXECUTE_WHERE),
        get (MEMBER (from, where)), tag (STARPU_CALLBACK_WITH_ARG_NFREE),
        get (MEMBER (from, callback)), get (MEMBER (from, argument)),
        tag (STARPU_TASK_DEPS_ARRAY), get (MEMBER (from, earlier_count)),
        get (MEMBER (from, earlier)), tag (0) });
}

/* VALUE as a caller passes it to the parameter PARM, which may be null.  */
tree
promote (tree value, tree parm)
{
  tree type = TREE_TYPE (value);
  if (!INTEGRAL_TYPE_P (type)
      || TYPE_PRECISION (type) >= TYPE_PRECISION (integer_type_node))
    return value;
  return fold_convert (parm && DECL_ARG_TYPE (parm) ? DECL_ARG_TYPE (parm)
                                                    : integer_type_node,
                       value);
}

}

void
define_wrapper (const task &owner, const packed_arguments &packed,
                tree description)
{
  location_t where = DECL_SOURCE_LOCATION (owner.function);
  std::vector<tree> parameters;
  for (const parameter &each : owner.parameters)
    if (!each.implicit_value)
      parameters.push_back (each.decl);
  function_builder wrapper (owner.function, parameters);
  /* -Winline would be about this code, and not about the task's.  */
  DECL_NO_INLINE_WARNING_P (owner.function) = 1;

  tree arguments = wrapper.local (packed.type (), "arguments");
  tree sizes = wrapper.local (
      build_array_type_nelts (long_long_integer_type_node,
                              std::max<size_t> (owner.parameters.size (), 1)),
      "sizes");
  /* The runtime copies these, so they need no guards.  */
  for (tree each : { arguments, sizes })
    DECL_ATTRIBUTES (each)
        = build_tree_list (get_identifier ("untracked"), NULL_TREE);
  for (size_t i = 0; i < owner.parameters.size (); i++)
    {
      if (i < parameters.size ())
        wrapper.add (packed.pack (arguments, i));
      tree size = compute_size (wrapper, owner.parameters[i]);
      wrapper.add (assign (build4 (ARRAY_REF, long_long_integer_type_node,
                                   sizes, size_int (i), NULL_TREE, NULL_TREE),
                           size));
    }

  wrapper.add (call (
      where, RUNTIME_FUNCTION (starpu_gcc_call),
      { address_of (description), address_of (arguments), address_of (sizes),
        build_call_expr (builtin_decl_explicit (BUILT_IN_RETURN_ADDRESS), 1,
                         build_zero_cst (unsigned_type_node)) }));
  wrapper.finish ();
}

tree
define_inserter (const std::string &symbol, location_t where, tree codelet)
{
  function_builder inserter (symbol, where,
                             std::vector<const char *>{ "insertion" });
  tree insertion = inserter.parameter (0);
  inserter.add (
      assign (read_member (insertion, MEMBER (starpu_gcc_insertion, status)),
              insert_task (where, codelet, insertion)));
  return inserter.finish ();
}

tree
define_invoker (const std::string &symbol, const task &owner,
                const packed_arguments &packed, tree implementation)
{
  location_t where = DECL_SOURCE_LOCATION (implementation);
  function_builder invoker (symbol, where,
                            std::vector<const char *>{ "arguments" });
  std::vector<tree> arguments;
  tree parm = DECL_ARGUMENTS (implementation);
  for (size_t i = 0;
       i < owner.parameters.size () && !owner.parameters[i].implicit_value; i++)
    {
      arguments.push_back (
          promote (packed.unpack (invoker.parameter (0), i), parm));
      parm = parm ? DECL_CHAIN (parm) : NULL_TREE;
    }
  invoker.add (build_call_array_loc (
      where, void_type_node, build_fold_addr_expr (implementation),
      static_cast<int> (arguments.size ()), arguments.data ()));
  return invoker.finish ();
}

tree
define_thunk (const std::string &symbol, location_t where, tree description)
{
  function_builder thunk (symbol, where,
                          std::vector<const char *>{ "buffers", "argument" });
  thunk.add (call (
      where, RUNTIME_FUNCTION (starpu_gcc_execute),
      { address_of (description), thunk.parameter (0), thunk.parameter (1) }));
  return thunk.finish ();
}

}

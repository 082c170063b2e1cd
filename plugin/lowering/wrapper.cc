/* The function that a task's callers reach, and those that StarPU calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* This goes before GCC's headers.  */
#include <starpu.h>

#include "lowering/wrapper.h"

#include "lowering/runtime.h"
#include "lowering/sizes.h"
#include "lowering/clones.h"
#include "trees.h"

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

tree
result_slot (const packed_arguments &packed, tree arguments)
{
  return build3 (COMPONENT_REF, ptr_type_node, arguments,
                 packed.result_field (), NULL_TREE);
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
  /* The runtime judges the caller by where this returns to.  */
  DECL_UNINLINABLE (owner.function)
      |= !DECL_EXTERNAL (owner.function)
         && !has_attribute (owner.function, "always_inline");
  wrapper.make_current ();
  if (tree body = sequential_body (owner.function))
    wrapper.add_first (forward_if_in_order (owner.function, true, body));

  tree arguments = wrapper.local (packed.type (), "arguments");
  tree sizes = wrapper.local (
      build_array_type_nelts (long_long_integer_type_node,
                              std::max<size_t> (owner.parameters.size (), 1)),
      "sizes");
  tree returned = DECL_RESULT (owner.function);
  tree result = owner.result () && !DECL_BY_REFERENCE (returned)
                    ? wrapper.local (owner.result (), "result")
                    : NULL_TREE;
  /* The runtime copies these locals or waits for them, so they need no
     guards.  */
  for (tree each : { arguments, sizes, result })
    if (each)
      add_attribute (each, "untracked");
  if (owner.result ())
    wrapper.add (assign (result_slot (packed, arguments),
                         result ? address_of (result) : returned));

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
  if (owner.result ())
    wrapper.add (result ? return_value (owner.function, result)
                        : build1 (RETURN_EXPR, void_type_node, returned));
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
  for (size_t i = 0;
       i < owner.parameters.size () && !owner.parameters[i].implicit_value; i++)
    arguments.push_back (packed.unpack (invoker.parameter (0), i));
  tree called = call_as_declared (where, implementation, arguments);
  if (tree type = owner.result ())
    {
      tree slot = result_slot (packed, build_simple_mem_ref (fold_convert (
                                           build_pointer_type (packed.type ()),
                                           invoker.parameter (0))));
      /* The runtime's storage has no type.  */
      called = initialize (
          build2 (MEM_REF, type, slot, build_int_cst (ptr_type_node, 0)),
          called);
    }
  invoker.add (called);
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

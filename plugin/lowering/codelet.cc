/* A task's struct starpu_codelet.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* This goes before GCC's headers.  */
#include <starpu.h>

#include "lowering/codelet.h"

#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

tree
codelet_value (const task &owner, const std::vector<tree> &thunks)
{
  auto functions = [&] (starpu_gcc_target target) {
    std::vector<tree> addresses;
    for (size_t i = 0; i < thunks.size (); i++)
      if (owner.implementations[i].target == target)
        addresses.push_back (address_of (thunks[i]));
    return array_of (ptr_type_node, addresses);
  };
  /* Another file may fill any slot, so all have the flag.  */
  auto flags = [] (int flag) {
    return array_of (
        tree_type<char> (),
        std::vector<tree> (STARPU_MAXIMPLEMENTATIONS, int_constant (flag)));
  };
  using codelet = starpu_codelet;
  return structure (
      "starpu_codelet", sizeof (codelet),
      { { MEMBER (codelet, cpu_funcs), functions (STARPU_GCC_CPU) },
        { MEMBER (codelet, opencl_funcs), functions (STARPU_GCC_OPENCL) },
        { MEMBER (codelet, opencl_flags), flags (STARPU_OPENCL_ASYNC) },
        { MEMBER (codelet, cuda_funcs), functions (STARPU_GCC_CUDA) },
        { MEMBER (codelet, cuda_flags), flags (STARPU_CUDA_ASYNC) },
        /* A call has a handle for each segment that it covers.  */
        { MEMBER (codelet, nbuffers), int_constant (STARPU_VARIABLE_NBUFFERS) },
        { MEMBER (codelet, name), string_constant (owner.name) } });
}

}

tree
define_codelet (const task &owner, const std::vector<tree> &thunks)
{
  tree function = owner.function;
  tree value = codelet_value (owner, thunks);
  tree codelet
      = declare_variable (symbol_for (function, "codelet"), TREE_TYPE (value));
  if (TREE_PUBLIC (function))
    {
      /* Whichever the linker picks, the runtime fills it from all files.  */
      TREE_PUBLIC (codelet) = DECL_WEAK (codelet) = 1;
      DECL_VISIBILITY (codelet) = DECL_VISIBILITY (function);
      DECL_VISIBILITY_SPECIFIED (codelet) = 1;
    }
  define_variable (codelet, value);
  return codelet;
}

size_t
codelet_size ()
{
  return sizeof (starpu_codelet);
}

}

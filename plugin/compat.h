/* What differs between versions of GCC, and the internals that we rely on.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_COMPAT_H
#define STARPU_GCC_PLUGIN_COMPAT_H

#include "gcc.h"

/* libcpp exports these without declaring them; configure checks.  */
extern "C"
{
  void _cpp_push_token_context (cpp_reader *, cpp_hashnode *, const cpp_token *,
                                unsigned);
  int _cpp_do__Pragma (cpp_reader *, location_t);
  void _cpp_pop_buffer (cpp_reader *);
}
void deps_add_dep (class mkdeps *, const char *);

namespace starpu_gcc
{

/* Register ATTRIBUTES as [[starpu::NAME]].  They must last until the compiler
   exits.  */
void register_starpu_namespace (const std::vector<attribute_spec> &attributes);

/* Keep GCC from warning that FUNCTION is never defined.  */
void suppress_undefined_warning (tree function);

/* Keep GCC from warning of anything in T, which we have generated.  */
void suppress_all_warnings (tree t);

/* Turn -Werror on or off, as WANTED says.  Returns whether it was on.  */
bool make_warnings_errors (bool wanted);

/* Whether the loop, `break' or `continue' T has operands that only newer GCCs
   have: a name, or a declaration in the condition.  */
bool has_newer_loop_syntax (tree t);

/* Whether LABEL is where a `return' in a constructor jumps to.  Only older
   GCCs have one.  */
bool is_constructor_end (tree label);

/* Whether the options both allow and enable fused multiply-adds.  */
bool may_fuse_multiply_add ();

/* The first bound that the C parameter PARM was declared with, or null.  The
   front end forgets it when parsing ends.  */
tree declared_outer_bound (tree parm);

/* The index of the parameter that an `access' attribute of the function type
   TYPE names as the size of parameter INDEX, or -1.  */
int access_size_index (tree type, int index);

}

#endif

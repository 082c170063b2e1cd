/* Showing a debugger the line that called a task.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/relays.h"

#include "lowering/runtime.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

constexpr const char *relay_attribute = "starpu relay";

}

/* -fcompare-debug compiles with and without -g, and expects the same code.  */
bool
wants_relays ()
{
  return debug_info_level > DINFO_LEVEL_NONE || flag_compare_debug
         || flag_compare_debug_opt;
}

tree
define_relay (tree caller, location_t where)
{
  static int count;
  function_builder relay (
      symbol_for (caller, "call." + std::to_string (count++)),
      LOCATION_LOCUS (where), std::vector<const char *>{ "task", "arguments" });
  add_attribute (relay.function (), relay_attribute);
  add_attribute (relay.function (), "no_icf");

  tree type = signature<void (void *)>::type ();
  relay.add (build_call_nary (
      void_type_node,
      fold_convert (build_pointer_type (type), relay.parameter (0)), 1,
      relay.parameter (1)));
  /* This store keeps the call from becoming a jump, which would leave no frame.
     It also keeps a linker from merging the relays of different lines.  */
  tree line = relay.local (
      build_qualified_type (integer_type_node, TYPE_QUAL_VOLATILE), "line");
  TREE_THIS_VOLATILE (line) = TREE_SIDE_EFFECTS (line) = 1;
  relay.add (assign (line, line_constant (where)));
  return address_of (relay.finish ());
}

bool
is_relay (tree function)
{
  return has_attribute (function, relay_attribute);
}

}

/* Interpreting the members of the C++ library's linked containers,
   and of its shared pointers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/effects.h"
#include "footprints/interpreter.h"
#include "generic/cxx.h"
#include "library/types.h"
#include "generic/written.h"
#include "trees.h"

namespace starpu_gcc::footprints
{

namespace
{
bool
is_linked_container (tree type)
{
  for (const char *name :
       { "deque", "list", "forward_list", "map", "multimap", "set", "multiset",
         "unordered_map", "unordered_multimap", "unordered_set",
         "unordered_multiset" })
    if (cxx::is_std (type, name))
      return true;
  return false;
}

/* Whether FUNCTION makes the shared pointer of TYPE let go of its object.  */
bool
releases_object (tree function, tree type)
{
  return cxx::is_std (type, "__shared_ptr")
         && (has_name (function, "reset") || has_name (function, "operator="));
}
}

/* A private container that owns all that it points to has only private nodes,
   so its members need not be followed.  */
std::optional<formula>
interpreter::call_container (const call_site &site)
{
  tree function = site.function;
  if (TREE_CODE (TREE_TYPE (function)) != METHOD_TYPE || site.types.empty ()
      || !POINTER_TYPE_P (site.types[0]))
    return {};
  tree container = TREE_TYPE (site.types[0]);
  symbol object = m_atoms.base (site.arguments[0]);
  bool is_private = m_atoms[object].code == op::object;

  /* The last owner destroys the object, and whatever that owns.  */
  if (!is_private && releases_object (function, container))
    {
      record (m_atoms.wild_pointer (), 1, true);
      tree owned = TREE_VEC_ELT (
          lang_hooks.get_innermost_generic_args (TYPE_MAIN_VARIANT (container)),
          0);
      if (tree destructor = cxx::destructor_of (owned))
        apply_effects (destructor);
    }
  if (!is_private || !is_linked_container (container)
      || borrows_memory (container) || effects_of (function).program_stores)
    return {};

  tree outer = std::exchange (m_callee, function);
  for (size_t i = 1; i < site.arguments.size (); i++)
    if (tree given = site.types[i];
        TREE_CODE (given) == POINTER_TYPE
        && !holds_data_pointers (TREE_TYPE (given))
        && int_size_in_bytes (TREE_TYPE (given)) > 1
        && i + 2 == site.arguments.size () && site.types[i + 1] == given
        && (DECL_CXX_CONSTRUCTOR_P (function) || has_name (function, "insert")
            || has_name (function, "assign")))
      {
        touch (site.arguments[i], site.arguments[i + 1] - site.arguments[i],
               false);
        i++;
      }
    else
      pass_value (site.arguments[i], given, true);
  apply_effects (function);
  m_callee = outer;
  overwrite (site.arguments[0], size_of (container));

  tree type = TREE_TYPE (site.call);
  if (site.into)
    touch (*site.into, size_of (type), true);
  return POINTER_TYPE_P (type)
             ? anywhere_in (make_object (site.call))
             : any_value (is_scalar (type) ? type : NULL_TREE);
}

}

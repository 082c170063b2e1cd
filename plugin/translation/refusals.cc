/* Saying why a task cannot be offloaded, in terms of what the user wrote.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "translation/translator.h"

namespace starpu_gcc::translation
{

namespace
{

struct macro_use
{
  std::string name;
  /* Whether a system header defines it.  */
  bool is_library = false;
};

/* The macro whose definition has the token at WHERE, by the name that the user
   wrote: the outermost of a library's, or else the outermost of all.  */
std::optional<macro_use>
enclosing_macro (location_t where)
{
  std::optional<macro_use> found;
  for (where = get_pure_location (where); from_macro_expansion_at (where);
       where = get_pure_location (where))
    {
      const line_map *map = linemap_lookup (line_table, where);
      const line_map_macro *macro = linemap_check_macro (map);
      /* Each token has two places: where it is spelt, and where it or its
         parameter is in the definition.  They differ for an argument.  */
      const location_t *places
          = macro->macro_locations + 2 * size_t (where - macro->start_location);
      if (places[0] != places[1])
        {
          where = places[0];
          continue;
        }
      bool is_library = in_system_header_at (places[1]);
      if (is_library || !found || !found->is_library)
        found = { linemap_map_get_macro_name (macro), is_library };
      where = linemap_unwind_toward_expansion (line_table, where, &map);
    }
  return found;
}

/* The name of DECL with its scopes, leaving out those that are internal to the
   library.  */
std::string
qualified_name (tree decl)
{
  std::string name = name_of (decl);
  for (tree scope = DECL_CONTEXT (decl);
       c_dialect_cxx () && scope && TREE_CODE (scope) != TRANSLATION_UNIT_DECL;
       scope = DECL_CONTEXT (scope))
    {
      scope = TYPE_P (scope) ? TYPE_NAME (scope) : scope;
      if (std::string part = name_of (scope); part[0] != '_')
        name.insert (0, part + "::");
      else if (TREE_CODE (scope) == TYPE_DECL)
        break;
    }
  return name;
}

/* What the user wrote to have the library's function in FRAME called.  */
std::string
name_as_called (const call_frame &frame)
{
  tree function = frame.function;
  if (c_dialect_cxx () && DECL_CXX_CONSTRUCTOR_P (function))
    return qualified_name (TYPE_NAME (DECL_CONTEXT (function)));
  /* The algorithms of std::ranges are objects.  */
  if (has_name (function, "operator()") && argument_count (frame.call) > 0)
    if (tree called = find_tree (call_argument (frame.call, 0), [] (tree each) {
          return VAR_P (each) && is_from_library (each) && is_global_var (each);
        }))
      return qualified_name (called);
  return qualified_name (function);
}

/* REASON as a clause about a library's code, without advice that only its
   authors could follow, and without names from inside it.  */
std::string
as_cause (const std::string &reason)
{
  std::string cause = reason.substr (0, reason.find_first_of (";("));
  if (cause.rfind ("it ", 0) != 0 || cause.find ('\'') != std::string::npos)
    return "devices cannot run";
  return cause.substr (3, cause.find_last_not_of (' ') - 2);
}

}

/* The call by which the user's code entered the library, if the translation is
   inside that now; or null.  */
const call_frame *
translator::library_entry () const
{
  /* The first two frames are a dummy and the task.  */
  const call_frame *entry = nullptr;
  for (size_t i = frames.size ();
       i-- > 2 && is_from_library (frames[i].function);)
    entry = &frames[i];
  return entry;
}

const char *
entry_name (const call_frame &entry)
{
  static std::set<std::string> names;
  return names.insert (name_as_called (entry)).first->c_str ();
}

std::string
without_prefix (std::string name)
{
  return name.erase (
      0, name.rfind ("_M_", 0) == 0 ? 3 : name.find_first_not_of ('_'));
}

std::string
translator::variable_name (tree decl) const
{
  std::string name = name_of (decl);
  if (!is_from_library (decl))
    {
      /* GCC makes up `this', and the iterators of a range-for.  */
      bool is_made_up
          = !DECL_NAME (decl)
            || (DECL_ARTIFICIAL (decl) && (name[0] == '_' || name == "this"));
      return is_made_up ? ":" + name : name;
    }
  tree function
      = library_entry () ? library_entry ()->function : DECL_CONTEXT (decl);
  bool is_named = function && TREE_CODE (function) == FUNCTION_DECL
                  && name_of (function)[0] != '_';
  return ":" + (is_named ? name_of (function) + "_" : "")
         + without_prefix (name);
}

void
translator::refuse (const std::string &reason, const std::string &cause) const
{
  const call_frame *entry = library_entry ();
  std::optional<macro_use> macro
      = enclosing_macro (entry ? entry->called_at : m_location);
  std::string which
      = "', which " + (cause.empty () ? as_cause (reason) : cause);
  if (macro && macro->is_library)
    refuse_verbatim ("it uses the macro '" + macro->name + which);
  if (entry)
    refuse_verbatim ((macro ? "in the macro '" + macro->name + "', " : "")
                     + "it calls '" + name_as_called (*entry) + which);
  refuse_verbatim (macro ? "in the macro '" + macro->name + "', " + reason
                         : reason);
}

void
translator::refuse_use_of (tree decl, const std::string &reason,
                           const std::string &cause) const
{
  if (is_from_library (decl))
    refuse (reason, cause);
  refuse_verbatim (reason);
}

void
translator::refuse_verbatim (const std::string &reason) const
{
  throw ir::refusal{ m_where, reason };
}

}

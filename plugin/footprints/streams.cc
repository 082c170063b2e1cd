/* Interpreting the uses of streams, strings and the C library's hidden state.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/interpreter.h"

#include "generic/cxx.h"
#include "library/types.h"
#include "generic/written.h"

namespace starpu_gcc::footprints
{

void
interpreter::use_state (int digit)
{
  if (digit >= 2)
    {
      record (digit - 2, 1, true, STARPU_GCC_HIDDEN_STATE);
      return;
    }
  record (STARPU_GCC_FILES, 1, false, STARPU_GCC_HIDDEN_STATE);
  /* The runtime looks the stream up, as the program may have put another
     there.  */
  record (digit, 0, true, STARPU_GCC_FILE);
}

void
interpreter::use_stream (const formula &stream, starpu_gcc_shape shape)
{
  symbol base = m_atoms.base (stream);
  const std::string &name = m_atoms[base].name;
  if (m_atoms[base].code == op::object || name == "stderr" || name == "cerr"
      || name == "clog")
    return;
  /* The virtual base is found again at the call.  */
  formula at = stream;
  for (const formula::term &each : stream.terms ())
    if (const atom &offset = m_atoms[each.factors[0]];
        offset.code == op::load && !offset.is_pointer)
      if (tree field = m_atoms[m_atoms.base (offset.operands[0])].decl;
          field && TREE_CODE (field) == FIELD_DECL && DECL_VIRTUAL_P (field))
        {
          at = at - formula_of (each);
          shape = STARPU_GCC_STREAM;
        }
  record (STARPU_GCC_FILES, 1, false, STARPU_GCC_HIDDEN_STATE);
  if (stream == 0)
    record (STARPU_GCC_FILES, 1, true, STARPU_GCC_HIDDEN_STATE);
  else
    record (at, 1, true, shape);
}

/* The std::string at TEXT is used, with its characters.  */
void
interpreter::use_text (const formula &text, bool writes)
{
  if (writes)
    overwrite (text, sizeof (std::string));
  record (text, 1, writes, STARPU_GCC_TEXT, STARPU_GCC_HAS_POINTERS);
}

void
interpreter::use_c_string (const formula &text, const formula &limit)
{
  if (text != 0)
    record (text, limit, false, STARPU_GCC_C_STRING);
}

/* The C++ library's functions on streams, which may or may not have been
   instantiated.  */
std::optional<formula>
interpreter::call_stream (const call_site &site)
{
  tree pointee = site.types.empty () || !POINTER_TYPE_P (site.types[0])
                     ? void_type_node
                     : TREE_TYPE (site.types[0]);
  std::optional<starpu_gcc_shape> shape = stream_shape (pointee);
  if (!shape || shape == STARPU_GCC_FILE)
    return {};
  tree function = site.function;
  bool is_special
      = DECL_CXX_CONSTRUCTOR_P (function) || DECL_CXX_DESTRUCTOR_P (function);
  if ((is_special || has_name (function, "open")
       || has_name (function, "close"))
      && (cxx::is_std (pointee, "basic_ofstream")
          || cxx::is_std (pointee, "basic_ifstream")
          || cxx::is_std (pointee, "basic_fstream")))
    use_state (2 + STARPU_GCC_FILES);
  if (DECL_CXX_CONSTRUCTOR_P (function))
    touch (site.arguments[0], size_of (pointee), true);
  else
    use_stream (site.arguments[0], *shape);

  tree outer = std::exchange (m_callee, function);
  for (size_t i = 1; i < site.arguments.size (); i++)
    {
      tree type = site.types[i];
      bool is_text = TREE_CODE (type) == POINTER_TYPE
                     && int_size_in_bytes (TREE_TYPE (type)) == 1
                     && INTEGRAL_TYPE_P (TREE_TYPE (type));
      bool is_counted = is_text && i + 1 < site.arguments.size ()
                        && TYPE_PRECISION (site.types[i + 1]) == 64;
      if (is_counted)
        touch (site.arguments[i], site.arguments[i + 1],
               !TYPE_READONLY (TREE_TYPE (type)));
      else if (is_text && TYPE_READONLY (TREE_TYPE (type)))
        use_c_string (site.arguments[i], INT64_MAX);
      /* A manipulator works on the stream, and an address is only printed.  */
      else if (TREE_CODE (type) != POINTER_TYPE
               || !(VOID_TYPE_P (TREE_TYPE (type))
                    || FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))))
        pass_value (site.arguments[i], type, true);
    }
  if (has_body (function) && !is_special
      && effects_of (function).program_stores)
    apply_effects (function);
  m_callee = outer;

  tree type = TREE_TYPE (site.call);
  if (site.into)
    touch (*site.into, size_of (type), true);
  if (POINTER_TYPE_P (type) && stream_shape (TREE_TYPE (type)))
    return site.arguments[0];
  return any_value (is_scalar (type) ? type : NULL_TREE);
}

/* Likewise the members of std::string.  */
std::optional<formula>
interpreter::call_string (const call_site &site)
{
  tree function = site.function;
  if (TREE_CODE (TREE_TYPE (function)) != METHOD_TYPE || site.types.empty ()
      || !POINTER_TYPE_P (site.types[0])
      || !is_std_string (TREE_TYPE (site.types[0])))
    return {};
  const formula &text = site.arguments[0];
  tree type = TREE_TYPE (site.call);
  auto is_among = [=] (std::initializer_list<const char *> names) {
    return std::any_of (names.begin (), names.end (), [=] (const char *name) {
      return has_name (function, name);
    });
  };
  bool is_private = m_atoms[m_atoms.base (text)].code == op::object;
  std::string name = name_at (text, TREE_TYPE (site.types[0]));
  auto member = [&] (int index, tree part) {
    name_member (text + index * sizeof (void *), NULL_TREE, name,
                 index == 1 ? ".size ()" : "");
    return is_private ? any_value (part)
                      : read (text + index * sizeof (void *), part);
  };
  if (is_among ({ "size", "length" }))
    return member (1, size_type_node);

  bool is_end = is_among ({ "end", "cend", "back" });
  if (is_end
      || is_among ({ "data", "c_str", "begin", "cbegin", "operator[]", "at",
                     "front", "_M_data" })
      || (site.into && cxx::is_std (type, "basic_string_view")))
    {
      formula length = member (1, size_type_node);
      formula first = make_object (site.call);
      if (!is_private)
        {
          atom characters{ op::array,
                           { member (0, string_type_node), length + 1, text } };
          characters.is_text = true;
          characters.name = name;
          characters.is_untracked = m_atoms[m_atoms.base (text)].is_untracked;
          first = m_atoms.make (characters);
        }
      formula at
          = first
            + (is_end ? length - has_name (function, "back")
               : site.arguments.size () == 2 && is_followed (site.types[1])
                       && !POINTER_TYPE_P (site.types[1])
                   ? site.arguments[1]
                   : 0);
      if (site.into)
        for_each_scalar (
            type, [&] (int64_t offset, tree part, tree, const std::string &) {
              write (*site.into + offset, part,
                     POINTER_TYPE_P (part) ? at : length);
            });
      return at;
    }

  if (DECL_CXX_CONSTRUCTOR_P (function))
    touch (text, sizeof (std::string), true, STARPU_GCC_HAS_POINTERS);
  else
    use_text (text, !TYPE_READONLY (TREE_TYPE (site.types[0])));
  const known_function *known = known_entry (function);
  tree outer = std::exchange (m_callee, function);
  for (size_t i = 1; i < site.arguments.size (); i++)
    {
      tree given = site.types[i];
      tree pointer = cxx::contiguous_pointer (given);
      bool is_range = pointer && i + 1 < site.arguments.size ()
                      && TYPE_MAIN_VARIANT (site.types[i + 1])
                             == TYPE_MAIN_VARIANT (given);
      auto position = [&] (size_t at) {
        return POINTER_TYPE_P (given) ? site.arguments[at]
                                      : fetch (site.arguments[at], pointer);
      };
      if (is_range)
        {
          touch (position (i), position (i + 1) - position (i), false);
          i++;
        }
      else if (known && i < strlen (known->arguments)
               && strchr ("rs", known->arguments[i]))
        use_argument (site, known->arguments, i);
      else if (pointer == given && TYPE_READONLY (TREE_TYPE (given))
               && (i + 1 == site.arguments.size ()
                   || POINTER_TYPE_P (site.types[i + 1])))
        use_c_string (site.arguments[i], INT64_MAX);
      else if (!POINTER_TYPE_P (given)
               || !cxx::is_std (TREE_TYPE (given), "allocator"))
        pass_value (site.arguments[i], given, true);
    }
  m_callee = outer;

  if (POINTER_TYPE_P (type) && is_std_string (TREE_TYPE (type)))
    return text;
  /* Its characters have been counted in the mode that its type allows.  */
  if (site.into)
    touch (*site.into, size_of (type), true);
  return POINTER_TYPE_P (type)
             ? make_object (site.call)
             : any_value (is_scalar (type) ? type : NULL_TREE);
}

}

/* Interpreting calls of the known library.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/interpreter.h"

#include "generic/cxx.h"
#include "library/types.h"
#include "generic/written.h"

namespace starpu_gcc::footprints
{

namespace
{

bool
is_among (const std::string &name, std::initializer_list<const char *> names)
{
  return std::count (names.begin (), names.end (), name) > 0;
}

/* What argument INDEX of CALL points to, before it was made a `void *'.  */
tree
written_pointee (tree call, size_t index)
{
  tree argument = call_argument (call, index);
  while ((CONVERT_EXPR_P (argument) || location_wrapper_p (argument))
         && POINTER_TYPE_P (TREE_TYPE (argument))
         && VOID_TYPE_P (TREE_TYPE (TREE_TYPE (argument))))
    argument = TREE_OPERAND (argument, 0);
  return POINTER_TYPE_P (TREE_TYPE (argument))
             ? TREE_TYPE (TREE_TYPE (argument))
             : void_type_node;
}

}

/* The functions whose values are followed.  */
std::optional<formula>
interpreter::call_builtin (const call_site &site)
{
  const std::vector<formula> &arguments = site.arguments;
  std::string name = name_without_builtin (site.function);
  if (is_among (name, { "expect", "expect_with_probability", "assume_aligned",
                        "launder" })
      && !arguments.empty () && !has_body (site.function))
    return arguments[0];
  if (is_among (name, { "abs", "labs", "llabs" }) && arguments.size () == 1
      && is_followed (site.types[0]))
    return compute (ABS_EXPR, site.types[0], arguments[0], 0);
  if (is_among (name, { "prefetch", "unreachable" })
      || name.rfind ("__ubsan_", 0) == 0)
    return 0;
  if (name == "__dynamic_cast")
    return anywhere_in (arguments[0]);
  if (is_among (name, { "starpu_gcc_rank", "starpu_gcc_get_rank" }))
    {
      if (!m_found.rank)
        m_found.rank = m_atoms.unknown ({ 0, INT_MAX }).as_symbol ();
      return formula::of (m_found.rank);
    }
  if (is_among (name, { "setjmp", "_setjmp", "__sigsetjmp", "sigsetjmp",
                        "va_copy", "va_arg_pack" }))
    throw lost ();
  if (is_among (name, { "va_start", "c23_va_start" }))
    {
      start_argument_list (arguments[0]);
      return 0;
    }

  /* Only the first call initializes a static local.  Its guard says which that
     is.  */
  const atom &guard
      = m_atoms[arguments.empty () ? 0 : arguments[0].as_symbol ()];
  if (guard.code != op::global || !DECL_ARTIFICIAL (guard.decl)
      || DECL_THREAD_LOCAL_P (guard.decl))
    return {};
  if (name == "__atomic_load_1")
    return read (arguments[0], unsigned_char_type_node);
  if (name != "__cxa_guard_acquire")
    return is_among (name, { "__cxa_guard_release", "__cxa_guard_abort" })
               ? std::optional<formula> (0)
               : std::nullopt;
  if (access *made = record (arguments[0], 1, true))
    made->cell
        = m_found.cells.try_emplace (arguments[0], m_found.cells.size () + 1)
              .first->second;
  return 1;
}

/* std::merge fills as many elements as it reads.  */
std::optional<formula>
interpreter::call_merge (const call_site &site)
{
  std::vector<formula> ends;
  tree pointer = NULL_TREE;
  for (size_t i = 0; i < 5; i++)
    {
      tree own = cxx::contiguous_pointer (site.types[i]);
      if (!own || holds_data_pointers (TREE_TYPE (own))
          || !cxx::is_plain (TREE_TYPE (own))
          || (pointer
              && TYPE_MAIN_VARIANT (TREE_TYPE (own))
                     != TYPE_MAIN_VARIANT (TREE_TYPE (pointer))))
        return {};
      pointer = own;
      ends.push_back (POINTER_TYPE_P (site.types[i])
                          ? site.arguments[i]
                          : fetch (site.arguments[i], own));
    }
  formula size = ends[1] - ends[0] + ends[3] - ends[2];
  touch (ends[0], ends[1] - ends[0], false);
  touch (ends[2], ends[3] - ends[2], false);
  touch (ends[4], size, true);
  tree outer = std::exchange (m_callee, site.function);
  if (site.arguments.size () > 5)
    pass_value (site.arguments[5], site.types[5],
                effects_of (site.function).program_stores);
  apply_effects (site.function);
  m_callee = outer;
  if (site.into)
    write (*site.into, pointer, ends[4] + size);
  return ends[4] + size;
}

/* The algorithms that only rearrange or search a range, but by recursion or
   with loops that no counter bounds.  */
std::optional<formula>
interpreter::call_algorithm (const call_site &site)
{
  std::string name = DECL_NAME (site.function)
                         ? IDENTIFIER_POINTER (DECL_NAME (site.function))
                         : "";
  const std::vector<formula> &arguments = site.arguments;
  if (name == "qsort" && arguments.size () == 4 && !has_body (site.function))
    {
      tree element = written_pointee (site.call, 0);
      tree outer = std::exchange (m_callee, site.function);
      pass_members (anywhere_in (arguments[0]), element, false, false, 0);
      pass_value (arguments[3], site.types[3], false);
      m_callee = outer;
      touch (arguments[0], m_atoms.times (arguments[1], arguments[2]), true);
      return 0;
    }

  if (name == "merge" && cxx::is_in_std (site.function)
      && arguments.size () >= 5)
    return call_merge (site);

  bool has_middle = is_among (
      name, { "nth_element", "partial_sort", "rotate", "inplace_merge" });
  bool writes
      = has_middle
        || is_among (name, { "sort", "stable_sort", "partition",
                             "stable_partition", "reverse", "unique", "remove",
                             "remove_if", "make_heap", "push_heap", "pop_heap",
                             "sort_heap", "shuffle", "next_permutation" });
  size_t end = has_middle ? 2 : 1;
  if (!cxx::is_in_std (site.function)
      || TREE_CODE (TREE_TYPE (site.function)) != FUNCTION_TYPE
      || arguments.size () <= end
      || !(
          writes
          || is_among (name, { "lower_bound", "upper_bound", "binary_search",
                               "find", "find_if", "find_if_not", "min_element",
                               "max_element", "all_of", "any_of", "none_of" })))
    return {};
  tree pointer = cxx::contiguous_pointer (site.types[0]);
  if (!pointer
      || TYPE_MAIN_VARIANT (site.types[end])
             != TYPE_MAIN_VARIANT (site.types[0]))
    return {};

  auto position = [&] (size_t i) {
    return POINTER_TYPE_P (site.types[i]) ? arguments[i]
                                          : fetch (arguments[i], pointer);
  };
  formula first = position (0);
  formula size = position (end) - first;
  tree element = TREE_TYPE (pointer);
  touch (first, size, writes,
         holds_data_pointers (element) ? STARPU_GCC_HAS_POINTERS : 0);
  tree outer = std::exchange (m_callee, site.function);
  /* Pointers that are compared as they are lead nowhere.  */
  if (!POINTER_TYPE_P (element) || arguments.size () > end + 1)
    pass_members (anywhere_in (first), element, false, false, 0);
  if (writes && holds_data_pointers (element))
    add_contents (first, choice_of ({ first }, of_reachable));
  for (size_t i = end + 1; i < arguments.size (); i++)
    pass_value (arguments[i], site.types[i],
                name == "shuffle" || effects_of (site.function).program_stores);
  apply_effects (site.function);
  m_callee = outer;

  tree type = TREE_TYPE (site.call);
  if (!cxx::contiguous_pointer (type))
    return any_value (type);
  atom offset{ op::unknown };
  offset.lows = { 0 };
  offset.highs = { m_atoms.make (op::maximum, { size, 0 }) };
  formula found = first + formula::of (m_atoms.add (offset));
  if (site.into)
    write (*site.into, pointer, found);
  return found;
}

/* The arguments after the one at FORMAT are what it PRINTS, or else scans.  */
void
interpreter::use_formatted (const call_site &site, size_t format, bool prints)
{
  use_c_string (site.arguments[format], INT64_MAX);
  const char *text = string_value (call_argument (site.call, format));
  /* A string that is printed with a precision need not end in a null
     character.  */
  bool is_plain = text && !strstr (text, ".*s") && !strstr (text, "%n");
  for (const char *dot = text; is_plain && (dot = strchr (dot, '.')); dot++)
    is_plain = dot[1 + strspn (dot + 1, "0123456789")] != 's';
  for (size_t i = format + 1; i < site.arguments.size (); i++)
    {
      if (!POINTER_TYPE_P (site.types[i]))
        continue;
      tree pointee = TREE_TYPE (site.types[i]);
      bool is_text
          = INTEGRAL_TYPE_P (pointee) && int_size_in_bytes (pointee) == 1;
      if (prints && is_plain && is_text)
        use_c_string (site.arguments[i], INT64_MAX);
      else if (!prints && !is_text && is_scalar (pointee))
        write (site.arguments[i], pointee, any_value (pointee));
      else if (!prints || is_text || !text || strstr (text, "%n")
               || strstr (text, "ls"))
        touch (anywhere_in (site.arguments[i]), 1,
               !prints || !text || strstr (text, "%n"));
    }
}

/* The innermost function puts its variable arguments in the va_list at LIST,
   through which an unseen callee may then reach them.  */
void
interpreter::start_argument_list (const formula &list)
{
  const std::optional<call_site> &site = m_calls.back ().variadic;
  if (!site || m_atoms[m_atoms.base (list)].code != op::object)
    throw lost ();
  for (size_t i = parameter_types (TREE_TYPE (site->function)).size ();
       i < site->arguments.size (); i++)
    if (POINTER_TYPE_P (site->types[i]) || AGGREGATE_TYPE_P (site->types[i]))
      add_contents (list, site->arguments[i]);
}

/* A function like vprintf prints the va_list at LIST by FORMAT.  In the usual
   function for logging, both come straight from its own call, which is then
   treated as one of printf.  */
void
interpreter::print_argument_list (const formula &format, const formula &list)
{
  use_c_string (format, INT64_MAX);
  const atom &holder = m_atoms[m_atoms.base (list)];
  for (const activation &each : m_calls)
    if (each.variadic && holder.code == op::object && holder.decl
        && VAR_P (holder.decl) && DECL_CONTEXT (holder.decl) == each.function)
      {
        call_site site = *each.variadic;
        size_t last = parameter_types (TREE_TYPE (site.function)).size () - 1;
        if (site.arguments[last] == format)
          return use_formatted (site, last, true);
      }
  record (m_atoms.wild_pointer (), 1, false);
}

void
interpreter::use_argument (const call_site &site, const char *letters,
                           size_t index)
{
  const formula &pointer = site.arguments[index];
  formula size = 1;
  for (size_t i = 0; letters[i] && i < site.arguments.size (); i++)
    if (letters[i] == 'n')
      size = m_atoms.times (size, site.arguments[i]);
  tree pointee = POINTER_TYPE_P (site.types[index])
                     ? TREE_TYPE (site.types[index])
                     : void_type_node;
  tree written = written_pointee (site.call, index);
  int flags = holds_data_pointers (written) ? STARPU_GCC_HAS_POINTERS : 0;
  switch (char letter = letters[index])
    {
    case 'r':
      return touch (pointer, size, false, flags);
    case 'w':
      /* A read may come up short.  */
      touch (pointer, size, true, flags);
      if (!m_found.accesses.empty () && strpbrk (letters, "fidp")
          && m_found.accesses.back ().writes)
        m_found.accesses.back ().is_certain = false;
      if (const char *source = strchr (letters, 'r');
          source && (flags || VOID_TYPE_P (written)))
        {
          size_t from = source - letters;
          if (tree type = written_pointee (site.call, from);
              VOID_TYPE_P (type) || holds_data_pointers (type))
            add_contents (pointer, fetch (anywhere_in (site.arguments[from]),
                                          ptr_type_node));
        }
      return;
    case 'e':
      return touch (pointer, size, true);
    case 'g':
    case 'x':
      if (pointer == 0)
        return;
      if (letter == 'x' && POINTER_TYPE_P (pointee))
        return write (pointer, pointee,
                      index > 0 ? anywhere_in (site.arguments[0])
                                : make_object (site.call, false));
      return pass_pointer (pointer,
                           build_reference_type (COMPLETE_TYPE_P (pointee)
                                                     ? pointee
                                                     : long_double_type_node),
                           letter == 'x', 0);
    case 's':
      return use_c_string (pointer, INT64_MAX);
    case 'b':
      return use_c_string (pointer, size);
    case 'c':
    case 'a':
      if (site.arguments.size () > index + 1)
        use_c_string (site.arguments[index + 1],
                      plain_name (site.function).find ("strncat")
                              != std::string::npos
                          ? site.arguments[2]
                          : INT64_MAX);
      [[fallthrough]];
    case 'o':
      return touch (anywhere_in (pointer), 1, true);
    case '[':
      return touch (pointer, site.arguments[index + 1] - pointer, false);
    case 'F':
    case 'R':
    case 'D':
      record (pointer, letter == 'D', true, STARPU_GCC_HEAP_BLOCK);
      return;
    case 't':
    case 'T':
      return use_text (pointer, letter == 'T');
    case 'f':
      return use_stream (pointer, STARPU_GCC_FILE);
    case 'i':
    case 'u':
      return use_stream (pointer, STARPU_GCC_STREAM);
    case 'd':
      record (STARPU_GCC_FILES, 1, false, STARPU_GCC_HIDDEN_STATE);
      record (pointer + STARPU_GCC_STATE_COUNT, 1, true,
              STARPU_GCC_HIDDEN_STATE);
      return;
    case 'p':
    case 'q':
      return use_formatted (site, index, letter == 'p');
    case 'l':
      return print_argument_list (pointer, site.arguments[index + 1]);
    default:
      return;
    }
}

/* An atomic operation, or one on a lock.  */
void
interpreter::synchronize (const call_site &site)
{
  bool is_builtin = fndecl_built_in_p (site.function);
  for (size_t i = 0; i < site.arguments.size (); i++)
    {
      if (!POINTER_TYPE_P (site.types[i]))
        continue;
      tree type = written_pointee (site.call, i);
      const char *name = IDENTIFIER_POINTER (DECL_NAME (site.function));
      int64_t size = is_builtin && ISDIGIT (name[strlen (name) - 1])
                         ? atoi (strrchr (name, '_') + 1)
                         : std::max<int64_t> (int_size_in_bytes (type), 1);
      const formula &at = site.arguments[i];
      bool is_atomic
          = !is_builtin
            || std::none_of (site.types.begin (),
                             site.types.begin () + static_cast<ptrdiff_t> (i),
                             [] (tree each) { return POINTER_TYPE_P (each); });
      overwrite (at, size);
      record (at, size, !is_atomic && !TYPE_READONLY (type), STARPU_GCC_BYTES,
              is_atomic ? STARPU_GCC_IS_ATOMIC : 0);
      if (holds_data_pointers (type) && is_builtin)
        add_contents (at, m_atoms.wild_pointer ());
    }
}

formula
interpreter::known_result (const call_site &site, const char *letters)
{
  tree type = TREE_TYPE (site.call);
  std::string name = plain_name (site.function);
  if (is_among (name, { "rand", "random", "lrand48", "rand_r" }))
    return m_atoms.unknown ({ 0, INT_MAX });
  if (is_among (name, { "strlen", "strnlen" }))
    return m_atoms.unknown ({ 0, INT64_MAX });
  if (site.into)
    touch (*site.into, size_of (type), true);
  if (!POINTER_TYPE_P (type))
    return any_value (is_scalar (type) ? type : NULL_TREE);
  if (letters[0] && strchr ("gx", letters[0])
      && holds_data_pointers (TREE_TYPE (type)))
    return choice_of ({ site.arguments[0] }, of_anything);
  if (letters[0] && strchr ("wcarsb", letters[0])
      && !DECL_IS_MALLOC (site.function) && !stream_shape (TREE_TYPE (type))
      && name != "getenv")
    return is_among (name, { "memcpy", "memmove", "memset", "strcpy", "strncpy",
                             "strcat" })
               ? site.arguments[0]
               : anywhere_in (site.arguments[0]);

  formula block = make_object (site.call, DECL_IS_OPERATOR_NEW_P (site.function)
                                              && !TREE_NOTHROW (site.function));
  if (letters[0] == 'R')
    if (tree old = written_pointee (site.call, 0);
        VOID_TYPE_P (old) || holds_data_pointers (old))
      add_contents (block,
                    fetch (anywhere_in (site.arguments[0]), ptr_type_node));
  if (m_tasks && (is_among (name, { "malloc", "calloc", "_Znam", "_Znwm" })))
    m_found.objects[block.as_symbol ()].size
        = name == "calloc"
              ? m_atoms.times (site.arguments[0], site.arguments[1])
              : site.arguments[0];
  return block;
}

std::optional<formula>
interpreter::call_known (const call_site &site, const known_function &known)
{
  const char *letters = known.arguments + (ISDIGIT (*known.arguments) != 0);
  size_t count = strlen (letters);
  /* Linking a list's node changes its neighbours, which the table leaves
     out.  */
  if (known.runs_callbacks || strcmp (letters, "x*") == 0
      || strchr (letters, 'v') || strchr (letters, 'm'))
    return {};
  bool is_open = strpbrk (letters, "*pq");
  for (size_t i = count; i < site.arguments.size () && !is_open; i++)
    if (POINTER_TYPE_P (site.types[i]) || holds_data_pointers (site.types[i]))
      return {};

  if (known.action == STARPU_GCC_SYNCHRONIZE)
    {
      synchronize (site);
      return any_value (TREE_TYPE (site.call));
    }
  if (ISDIGIT (*known.arguments))
    use_state (*known.arguments - '0');
  for (size_t i = 0; i < site.arguments.size (); i++)
    if (known.action == STARPU_GCC_READ_CLOCK && POINTER_TYPE_P (site.types[i]))
      use_argument (site, "xxxx", std::min<size_t> (i, 3));
    else if (i < count)
      use_argument (site, letters, i);
  return known_result (site, letters);
}

}

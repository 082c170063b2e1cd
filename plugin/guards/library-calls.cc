/* The bytes that one call of the known library uses.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/library.h"

#include "guards/callees.h"

namespace starpu_gcc::guards
{

namespace
{

/* The most that a pointer to one number can lead to.  */
constexpr int largest_number = 16;

class call_reader
{
public:
  call_reader (const char *letters, gcall *call)
      : m_letters (letters), m_call (call)
  {
  }

  /* The result is false if the arguments do not fit the letters.  */
  bool
  read ()
  {
    if (ISDIGIT (*m_letters))
      {
        int digit = *m_letters++ - '0';
        uses.push_back (
            digit < 2 ? use{ STARPU_GCC_USE_FILE, size_zero_node, 0,
                             size_int (digit) }
                      : use{ STARPU_GCC_USE_STATE, size_int (digit - 2) });
      }
    for (unsigned i = 0; i < count (); i++)
      {
        if (i >= strlen (m_letters))
          return !has_pointer_from (i);
        if (m_letters[i] == '*')
          return true;
        if (m_letters[i] == 'v')
          return read_insertion (i);
        if (m_letters[i] == 'p' || m_letters[i] == 'q')
          {
            read_format (i);
            if (m_letters[0] == 'o')
              add (0, STARPU_GCC_STORE, printed_size (i));
            return true;
          }
        read_argument (i);
      }
    return true;
  }

  use_list uses;

private:
  unsigned
  count () const
  {
    return gimple_call_num_args (m_call);
  }

  tree
  argument (unsigned index) const
  {
    return index < count () ? gimple_call_arg (m_call, index) : size_zero_node;
  }

  bool
  has_pointer_from (unsigned first) const
  {
    for (; first < count (); first++)
      if (tree type = TREE_TYPE (argument (first));
          POINTER_TYPE_P (type)
          || (AGGREGATE_TYPE_P (type)
              && int_size_in_bytes (type) >= int_size_in_bytes (ptr_type_node)))
        return true;
    return false;
  }

  void
  add (unsigned index, starpu_gcc_action action, tree size = size_zero_node)
  {
    if (POINTER_TYPE_P (TREE_TYPE (argument (index)))
        && may_point_to_used (argument (index)))
      uses.push_back (use_at (argument (index), action, size));
  }

  /* Likewise for an object whose pointers lead to the bytes.  */
  void
  add_indirect (unsigned index, starpu_gcc_action action,
                tree size = size_zero_node)
  {
    uses.push_back (use_at (argument (index), action, size));
  }

  tree
  stated_size () const
  {
    tree size = size_one_node;
    for (unsigned i = 0; m_letters[i]; i++)
      if (m_letters[i] == 'n')
        size = size_product (size, argument (i));
    return size;
  }

  tree
  size_in_name () const
  {
    const char *name
        = IDENTIFIER_POINTER (DECL_NAME (gimple_call_fndecl (m_call)));
    return size_int (strtol (name + strcspn (name, "0123456789"), nullptr, 10));
  }

  tree
  pointee_size (unsigned index) const
  {
    std::vector<tree> types = parameter_types (gimple_call_fntype (m_call));
    tree size = index < types.size () && POINTER_TYPE_P (types[index])
                    ? TYPE_SIZE_UNIT (TREE_TYPE (types[index]))
                    : NULL_TREE;
    return size ? size : size_int (largest_number);
  }

  /* Add a write of unknown length, which stays inside its object.  */
  void
  add_open_write (unsigned index)
  {
    tree pointer = argument (index);
    if (!may_point_to_used (pointer))
      return;
    if (TREE_CODE (pointer) == ADDR_EXPR)
      if (tree base = get_base_address (TREE_OPERAND (pointer, 0));
          base && DECL_P (base))
        return uses.push_back (use_of (base, STARPU_GCC_STORE));
    uses.push_back ({ STARPU_GCC_UNKNOWN_BYTES });
  }

  void
  add_callback (unsigned index)
  {
    tree code = argument (index);
    tree function
        = TREE_CODE (code) == ADDR_EXPR ? TREE_OPERAND (code, 0) : NULL_TREE;
    if (!function || TREE_CODE (function) != FUNCTION_DECL
        || !find_known (function))
      add_indirect (index, STARPU_GCC_CALL);
  }

  void
  read_argument (unsigned i)
  {
    tree unlimited = TYPE_MAX_VALUE (sizetype);
    switch (m_letters[i])
      {
      case 'r':
        return add (i, STARPU_GCC_LOAD, stated_size ());
      case 'w':
        return add (i, STARPU_GCC_STORE, stated_size ());
      case 'e':
        return add (i, STARPU_GCC_END_LIFE, stated_size ());
      case 'y':
        return add (i, STARPU_GCC_LOAD, size_in_name ());
      case 'z':
        return add (i, STARPU_GCC_STORE, size_in_name ());
      case 'g':
        return add (i, STARPU_GCC_LOAD, pointee_size (i));
      case 'x':
        return add (i, STARPU_GCC_STORE, pointee_size (i));
      case 'd':
        return uses.push_back ({ STARPU_GCC_USE_STATE, as_size (argument (i)),
                                 STARPU_GCC_STATE_COUNT });
      case 'l':
        /* Only a va_list that is an array is passed by its address.  */
        if (TREE_CODE (va_list_type_node) != ARRAY_TYPE)
          return uses.push_back ({ STARPU_GCC_UNKNOWN_BYTES });
        return add_indirect (i, STARPU_GCC_PRINT_LIST, argument (i + 1));
      case 's':
        return add (i, STARPU_GCC_READ_STRING, unlimited);
      case 'b':
        return add (i, STARPU_GCC_READ_STRING, stated_size ());
      case 'c':
      case 'a':
        /* The source of strncat need have no end.  */
        if (count () > 2
            && strstr (
                IDENTIFIER_POINTER (DECL_NAME (gimple_call_fndecl (m_call))),
                "strncat"))
          {
            add (i + 1, STARPU_GCC_READ_STRING, argument (i + 2));
            return add_open_write (i);
          }
        if (may_point_to_used (argument (i))
            || may_point_to_used (argument (i + 1)))
          add_indirect (i,
                        m_letters[i] == 'c' ? STARPU_GCC_COPY_STRING
                                            : STARPU_GCC_APPEND_STRING,
                        argument (i + 1));
        return;
      case '[':
        return add (i, STARPU_GCC_LOAD,
                    fold_build2 (MINUS_EXPR, sizetype,
                                 as_size (argument (i + 1)),
                                 as_size (argument (i))));
      case 'F':
        return add (i, STARPU_GCC_FREE);
      case 'R':
        return add (i, STARPU_GCC_REALLOC);
      case 'D':
        return add (i, STARPU_GCC_DELETE);
      case 't':
        return add_indirect (i, STARPU_GCC_READ_TEXT);
      case 'T':
        return add_indirect (i, STARPU_GCC_WRITE_TEXT);
      case 'f':
        return add_indirect (i, STARPU_GCC_USE_FILE, size_one_node);
      case 'i':
        return add_indirect (i, STARPU_GCC_USE_ISTREAM);
      case 'u':
        return add_indirect (i, STARPU_GCC_USE_OSTREAM);
      case 'm':
        return add_callback (i);
      case '!':
        return add_indirect (i, STARPU_GCC_EXIT);
      case 'k':
        if (!is_quiet (current_function_decl))
          add_indirect (i, STARPU_GCC_POP_STACK);
        return;
      default:
        return;
      }
  }

  /* A pointer that a size follows is a value, which StarPU copies.  */
  bool
  read_insertion (unsigned first)
  {
    for (unsigned i = first; i + 1 < count (); i++)
      if (tree next = TREE_TYPE (argument (i + 1));
          INTEGRAL_TYPE_P (next)
          && TYPE_PRECISION (next) == TYPE_PRECISION (sizetype))
        add (i, STARPU_GCC_LOAD, argument (i + 1));
      else
        add (i, STARPU_GCC_LOAD, size_one_node);
    return true;
  }

  /* Move TEXT past a width or a precision, and return its value or null.  A
     star takes the argument NEXT.  */
  tree
  read_number (const char *&text, unsigned &next) const
  {
    if (*text == '*')
      return text++, argument (next++);
    char *end;
    long value = ISDIGIT (*text) ? strtol (text, &end, 10) : -1;
    return value < 0 ? NULL_TREE : (text = end, size_int (value));
  }

  /* These read one conversion, from after its percent sign up to its letter. */
  bool
  read_printed (const char *&text, unsigned &next)
  {
    text += strspn (text, "-+ #0'I");
    read_number (text, next);
    tree precision = *text == '.' ? read_number (++text, next) : NULL_TREE;
    size_t modifiers = strspn (text, "hlLqjzZt");
    char letter = *(text += modifiers);
    if (letter == 's' && modifiers == 0)
      add (next, STARPU_GCC_READ_STRING,
           precision ? precision : TYPE_MAX_VALUE (sizetype));
    else if (letter == 'n')
      add (next, STARPU_GCC_STORE, size_int (modifiers ? 8 : 4));
    else if (!letter || !strchr ("diouxXbBeEfFgGaAcp%m", letter))
      return false;
    next += letter != '%' && letter != 'm';
    return true;
  }

  bool
  read_scanned (const char *&text, unsigned &next)
  {
    bool is_skipped = *text == '*';
    tree width = read_number (text += is_skipped, next);
    std::string modifiers (text, strspn (text, "hlLqjzt"));
    char letter = *(text += modifiers.size ());
    if (letter == '[')
      {
        text += 1 + (text[1] == '^');
        text = *text ? strchr (text + 1, ']') : nullptr;
      }
    bool is_text = letter && strchr ("sc[", letter);
    if (!text || !letter
        || (is_text ? !modifiers.empty ()
                    : !strchr ("diouxXeEfFgGaApn%", letter)))
      return false;
    if (is_skipped || letter == '%')
      return true;

    if (letter == 'c')
      add (next, STARPU_GCC_STORE, width ? width : size_one_node);
    else if (is_text && width)
      add (next, STARPU_GCC_STORE, size_sum (width, size_one_node));
    else if (is_text)
      add_open_write (next);
    else
      add (next, STARPU_GCC_STORE,
           size_int (modifiers == "hh"                     ? 1
                     : modifiers == "h"                    ? 2
                     : modifiers == "L"                    ? largest_number
                     : modifiers.empty () && letter != 'p' ? 4
                                                           : 8));
    next++;
    return true;
  }

  /* How many bytes the format at INDEX gives, which the guard finds by trying.
   */
  tree
  printed_size (unsigned index) const
  {
    std::vector<tree> arguments = { null_pointer_node, size_zero_node };
    for (; index < count (); index++)
      arguments.push_back (argument (index));
    return size_sum (
        build_call_expr_loc_array (
            UNKNOWN_LOCATION, builtin_decl_explicit (BUILT_IN_SNPRINTF),
            static_cast<int> (arguments.size ()), arguments.data ()),
        size_one_node);
  }

  void
  read_format (unsigned index)
  {
    add (index, STARPU_GCC_READ_STRING, TYPE_MAX_VALUE (sizetype));
    if (!has_pointer_from (index + 1))
      return;
    bool prints = m_letters[index] == 'p';
    unsigned next = index + 1;
    const char *text = c_getstr (argument (index));
    bool is_understood = text != nullptr;
    while (is_understood && *text)
      if (*text++ == '%')
        {
          is_understood
              = prints ? read_printed (text, next) : read_scanned (text, next);
          text += is_understood;
        }
    if (!is_understood)
      uses.push_back ({ STARPU_GCC_UNKNOWN_BYTES });
  }

  const char *m_letters;
  gcall *m_call;
};

}

const known_function *
find_known (tree function)
{
  return starpu_gcc::find_known (function, is_own_definition (function));
}

std::optional<use_list>
known_uses (const known_function &known, gcall *call)
{
  call_reader reader (known.arguments, call);
  if (!reader.read ())
    return {};
  /* An exit that names no status is a failure.  */
  if (known.action)
    reader.uses.push_back (
        { *known.action, size_int (known.action == STARPU_GCC_EXIT) });
  return std::move (reader.uses);
}

}

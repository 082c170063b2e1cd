/* What functions of the C and C++ libraries do to memory.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END

#include "paths/tracer.h"

#include "frontend/cxx.h"

namespace starpu_gcc::paths
{

namespace
{

using name_list = std::initializer_list<const char *>;

bool
is_among (const std::string &name, name_list names)
{
  return std::count (names.begin (), names.end (), name) != 0;
}

bool
starts_with_any (const std::string &name, name_list prefixes)
{
  return std::any_of (prefixes.begin (), prefixes.end (),
                      [&] (const char *p) { return name.rfind (p, 0) == 0; });
}

std::string
plain_name (tree function)
{
  std::string name
      = DECL_NAME (function) ? IDENTIFIER_POINTER (DECL_NAME (function)) : "";
  const char prefix[] = "__builtin_";
  return starts_with_any (name, { prefix }) ? name.substr (sizeof prefix - 1)
                                            : name;
}

bool
is_in_std (tree function)
{
  return c_dialect_cxx () && decl_in_std_namespace_p (function);
}

/* A function that reads or writes a run of bytes.  The numbers are those of its
   parameters, or -1; the size is the product of two.  */
struct byte_function
{
  const char *name;
  int written;
  int read;
  int also_read;
  int size;
  int count;
};

const byte_function byte_functions[] = {
  { "memcpy", 0, 1, -1, 2, -1 },   { "memmove", 0, 1, -1, 2, -1 },
  { "memset", 0, -1, -1, 2, -1 },  { "bzero", 0, -1, -1, 1, -1 },
  { "memcmp", -1, 0, 1, 2, -1 },   { "fwrite", -1, 0, -1, 1, 2 },
  { "fread", 0, -1, -1, 1, 2 },    { "write", -1, 1, -1, 2, -1 },
  { "read", 1, -1, -1, 2, -1 },    { "strncpy", 0, 1, -1, 2, -1 },
  { "strcpy", 0, 1, -1, -1, -1 },  { "strcmp", -1, 0, 1, -1, -1 },
  { "strlen", -1, 0, -1, -1, -1 }, { "puts", -1, 0, -1, -1, -1 },
  { "fputs", -1, 0, -1, -1, -1 },  { "sprintf", 0, -1, -1, -1, -1 },
  { "qsort", 0, 0, -1, 1, 2 },     { "snprintf", 0, -1, -1, -1, -1 },
  { "fgets", 0, -1, -1, -1, -1 },  { "atoi", -1, 0, -1, -1, -1 },
  { "atof", -1, 0, -1, -1, -1 },
};

/* The class that FUNCTION's first parameter points to, or null.  */
tree
first_class (tree function)
{
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  return !types.empty () && POINTER_TYPE_P (types[0]) ? TREE_TYPE (types[0])
                                                      : NULL_TREE;
}

}

bool
is_stream (tree type)
{
  return cxx::is_std (type, "basic_ostream")
         || cxx::is_std (type, "basic_istream");
}

/* Whether FUNCTION neither waits nor calls the program back, and touches only
   what its arguments point to.  */
bool
tracer::is_harmless (tree function)
{
  std::string name = plain_name (function);
  if (!is_from_library (function)
      || starts_with_any (name, { "__atomic", "__sync", "pthread_", "sem_",
                                  "mtx_", "cnd_", "thrd_", "GOMP_", "starpu_",
                                  "MPI_", "longjmp", "setjmp", "_setjmp" }))
    return false;
  if (TREE_THIS_VOLATILE (function) || is_among (name, { "now", "sleep_for" }))
    return true;
  if (is_in_std (function))
    {
      tree object = first_class (function);
      for (const char *each :
           { "basic_ostream", "basic_istream", "basic_string", "allocator",
             "basic_ofstream", "basic_ostringstream", "mersenne_twister_engine",
             "uniform_real_distribution", "uniform_int_distribution",
             "normal_distribution" })
        if (object && cxx::is_std (object, each))
          {
            /* Those that make and destroy elements are followed.  */
            return !starts_with_any (
                name, { "allocate", "deallocate", "construct", "destroy" });
          }
      return false;
    }
  return fndecl_built_in_p (function) || has_attribute (function, "leaf")
         || name.find ("printf") != std::string::npos
         || name.find ("scanf") != std::string::npos
         || is_among (name, { "getchar",      "getc",    "fgetc",  "feof",
                              "ferror",       "fseek",   "ftell",  "rewind",
                              "puts",         "putchar", "fputs",  "fputc",
                              "putc",         "fflush",  "fopen",  "fclose",
                              "perror",       "sleep",   "usleep", "nanosleep",
                              "omp_get_wtime" });
}

/* What CALL does through the pointers after its format, if it is one of
   printf's or scanf's kin.  */
std::optional<memory_access::action>
tracer::formatted_access (tree call)
{
  tree function
      = TREE_CODE (call) == CALL_EXPR ? get_callee_fndecl (call) : NULL_TREE;
  if (!function || !is_from_library (function))
    return {};
  int fixed = static_cast<int> (parameter_types (TREE_TYPE (function)).size ());
  const char *format = fixed > 0 && fixed < call_expr_nargs (call)
                           ? string_value (CALL_EXPR_ARG (call, fixed - 1))
                           : nullptr;
  std::string name = plain_name (function);
  if (format && name.find ("scanf") != std::string::npos)
    return memory_access::write;
  if (!format || name.find ("printf") == std::string::npos)
    return {};
  /* `%p' reads nothing, `%n' writes, and a precision may be 0.  */
  while ((format = strchr (format, '%')))
    {
      size_t options = strspn (++format, "0123456789$#-+ '.*hljztL");
      char conversion = format[options];
      if (!conversion || conversion == 'p' || conversion == 'n'
          || (conversion == 's' && memchr (format, '.', options)))
        return {};
      format += options + 1;
    }
  return memory_access::read;
}

/* The result of FUNCTION, if it is a member of std::vector that makes, moves or
   frees its elements.  */
std::optional<formula>
tracer::call_vector (tree function, const std::vector<formula> &arguments)
{
  tree type = first_class (function);
  std::optional<cxx::container> vector;
  if (type)
    vector = cxx::as_container (type);
  if (!vector || vector->kind != cxx::container::vector
      || !cxx::is_plain (vector->element))
    return {};
  byte_run elements = object_bytes (arguments[0], type);
  std::string name = plain_name (function);
  bool is_member = TREE_CODE (TREE_TYPE (function)) == METHOD_TYPE;
  bool constructs = DECL_CONSTRUCTOR_P (function);
  bool appends = is_among (name, { "push_back", "emplace_back" });
  if (!is_member
      || !(constructs || appends || DECL_DESTRUCTOR_P (function)
           || is_among (name, { "resize", "reserve", "assign", "insert",
                                "emplace", "shrink_to_fit", "operator=" })))
    return {};

  /* libstdc++ has the start, the end, and the end of the storage.  */
  auto member = [&] (size_t index) {
    return arguments[0]
           + static_cast<int64_t> (vector->pointer_offset
                                   + index * sizeof (void *));
  };
  auto set = [&] (const formula &start, const formula &size,
                  const formula &capacity) {
    m_memory.store (here.values, member (0), ptr_type_node, start);
    m_memory.store (here.values, member (1), ptr_type_node, start + size);
    m_memory.store (here.values, member (2), ptr_type_node, start + capacity);
  };
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  tree source = types.size () > 1 ? types[1] : void_type_node;
  if (TREE_CODE (source) == REFERENCE_TYPE && TYPE_REF_IS_RVALUE (source)
      && constructs)
    return {};

  /* The bytes that it is to have room for.  */
  int64_t element_size = int_size_in_bytes (vector->element);
  std::optional<formula> needed;
  if (appends)
    {
      needed = *elements.size + element_size;
      if (POINTER_TYPE_P (source) && is_scalar (TREE_TYPE (source)))
        read (arguments[1], TREE_TYPE (source));
      /* The new element may be a pointer, or a view.  */
      for (size_t i = 1; i < arguments.size (); i++)
        if (symbols[symbols.base (arguments[i])].holds_pointers)
          escape (arguments[i], false);
    }
  else if (INTEGRAL_TYPE_P (source))
    {
      needed = arguments[1].scaled (element_size);
      if (arguments.size () > 2
          && symbols[symbols.base (arguments[2])].holds_pointers)
        escape (arguments[2], false);
    }
  else if (VOID_TYPE_P (source) && constructs)
    needed = 0;
  else if (POINTER_TYPE_P (source)
           && cxx::is_std (TREE_TYPE (source), "vector"))
    {
      byte_run copied = object_bytes (arguments[1], TREE_TYPE (source));
      if (!TYPE_REF_IS_RVALUE (source))
        touch ({ memory_access::read, copied, {}, true });
      else
        m_memory.clobber (here.values, arguments[1]);
      if (constructs)
        needed = copied.size;
      else
        touch ({ memory_access::write, elements, {}, true });
    }
  else
    for (size_t i = 1; i < arguments.size (); i++)
      escape (POINTER_TYPE_P (types[i]) ? arguments[i]
                                        : symbols.anything (ptr_type_node),
              false);

  formula capacity = m_memory.load (here.values, member (2), ptr_type_node)
                     - elements.address;
  facts known = known_facts ();
  known.push_back (*elements.size - element_size);
  bool fits = !constructs && needed && proves (known, capacity - *needed);
  if (!constructs)
    {
      touch ({ memory_access::write, { member (1), 1 } });
      if (DECL_DESTRUCTOR_P (function)
          || (needed && proves (known, *needed - capacity - 1)))
        touch ({ memory_access::release, elements });
      else if (name == "assign" && needed)
        touch (
            { memory_access::write, { elements.address, needed }, {}, true });
      else if (appends && fits)
        touch ({ memory_access::write,
                 { elements.address + *elements.size, element_size } });
      on_escape (elements.address, true);
    }

  formula size = name == "reserve" ? *elements.size
                 : needed          ? *needed
                                   : symbols.fresh ({}).scaled (element_size);
  if (fits)
    set (elements.address, size, capacity);
  else if (constructs || (needed && capacity == 0 && !appends))
    set (allocate (needed.value_or (size)), size, needed.value_or (size));
  else
    set (symbols.anything (ptr_type_node), size,
         symbols.fresh ({}).scaled (element_size));
  return name == "operator=" ? arguments[0] : symbols.anything (ptr_type_node);
}

/* If FUNCTION moves the program's data to or from a stream, say so.  */
void
tracer::transfer_by_stream (tree function,
                            const std::vector<formula> &arguments)
{
  tree stream = first_class (function);
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  if (!stream || !is_stream (stream) || types.size () < 2
      || !POINTER_TYPE_P (types[1]) || !is_scalar (TREE_TYPE (types[1])))
    return;
  std::string name = plain_name (function);
  int64_t size = int_size_in_bytes (TREE_TYPE (types[1]));
  if (is_among (name, { "read", "write" }) && arguments.size () == 3)
    touch ({ name == "read" ? memory_access::write : memory_access::read,
             { arguments[1], arguments[2].scaled (size) },
             {},
             true });
  else if (is_among (name, { "operator>>", "get" })
           && TREE_CODE (types[1]) == REFERENCE_TYPE)
    touch ({ memory_access::write, { arguments[1], size }, {}, true });
}

/* The result of FUNCTION, if it is one of the library's that is known here.  */
std::optional<formula>
tracer::call_library (tree function, const std::vector<formula> &arguments)
{
  std::string name = plain_name (function);
  tree type = TREE_TYPE (TREE_TYPE (function));
  size_t count = arguments.size ();
  if (is_among (name, { "starpu_gcc_rank", "starpu_gcc_ranks" }))
    return symbols.fresh ({});
  bool is_ours = is_among (name, { "starpu_malloc", "starpu_free" });
  if (count == 0 || !(is_ours || is_from_library (function)))
    return {};
  if (is_in_std (function))
    {
      transfer_by_stream (function, arguments);
      std::optional<formula> result = call_vector (function, arguments);
      /* What it makes of the elements that it is given is not followed.  */
      if (result)
        on_unseen_call (function, arguments);
      return result;
    }
  if (TREE_CODE (TREE_TYPE (function)) != FUNCTION_TYPE)
    return {};

  bool is_replaceable
      = c_dialect_cxx () && DECL_IS_REPLACEABLE_OPERATOR (function);
  if (is_among (name, { "free", "realloc", "munmap", "starpu_free" })
      || (is_replaceable && DECL_IS_OPERATOR_DELETE_P (function)))
    {
      touch ({ memory_access::release, { arguments[0], {} } });
      return name == "realloc" ? symbols.anything (type) : 0;
    }
  if (is_among (name, { "malloc", "alloca" })
      || (is_replaceable && DECL_IS_OPERATOR_NEW_P (function)))
    return allocate (arguments[0]);
  if (name == "calloc" && count == 2)
    return allocate (arguments[0].times (arguments[1]));
  if (name == "aligned_alloc")
    return allocate (arguments.back ());
  if (is_among (name, { "posix_memalign", "starpu_malloc" }))
    {
      write (arguments[0], ptr_type_node, allocate (arguments.back ()));
      return 0;
    }
  if (is_among (name, { "expect", "assume_aligned", "launder" }))
    return arguments[0];

  if (std::optional<formula> result = call_exactly (function, name, arguments))
    return result;

  for (const byte_function &known : byte_functions)
    if (name == known.name
        && static_cast<int> (count)
               > std::max ({ known.written, known.read, known.also_read,
                             known.size, known.count }))
      {
        std::optional<formula> size = 1;
        for (int factor : { known.size, known.count })
          if (factor >= 0)
            size = compute (MULT_EXPR, sizetype, *size, arguments[factor]);
        /* How much of a string is used is not known.  */
        bool is_string = known.size < 0;
        for (int index : { known.read, known.also_read })
          if (index >= 0)
            {
              touch ({ memory_access::read,
                       { arguments[index], name == "strncpy" ? 1 : size },
                       {},
                       true });
            }
        if (known.written >= 0)
          {
            std::optional<formula> filling;
            if (is_among (name, { "memset", "bzero" }))
              filling = name == "memset" ? arguments[1] : 0;
            touch ({ memory_access::write,
                     { arguments[known.written], size },
                     filling,
                     true });
            if (is_string || name == "qsort")
              on_escape (arguments[known.written], true);
            m_memory.clobber (here.values, arguments[known.written]);
          }
        if (known.read >= 0
            && symbols[symbols.base (arguments[known.read])].holds_pointers)
          on_escape (symbols.anything (ptr_type_node), true);
        return POINTER_TYPE_P (type) && name != "fgets"
                   ? arguments[0]
                   : symbols.anything (type);
      }
  return {};
}

}

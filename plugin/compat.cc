/* What differs between versions of GCC, and the internals that we rely on.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "compat.h"

#include "bversion.h"
#include "c-family/c-pragma.h"
#include "diagnostic.h"

namespace starpu_gcc
{

void
register_starpu_namespace (const std::vector<attribute_spec> &attributes)
{
#if BUILDING_GCC_MAJOR >= 14
  static const scoped_attribute_specs table
      = { "starpu",
          { attributes.data (), static_cast<unsigned> (attributes.size ()) } };
  register_scoped_attributes (table);
#else
  static std::vector<attribute_spec> table = attributes;
  table.push_back ({});
  register_scoped_attributes (table.data (), "starpu");
#endif
}

void
suppress_undefined_warning (tree function)
{
#if BUILDING_GCC_MAJOR >= 12
  suppress_warning (function, OPT_Wunused_function);
#else
  TREE_NO_WARNING (function) = 1;
#endif
}

void
suppress_all_warnings (tree t)
{
#if BUILDING_GCC_MAJOR >= 12
  suppress_warning (t);
#else
  TREE_NO_WARNING (t) = 1;
#endif
}

bool
make_warnings_errors (bool wanted)
{
#if BUILDING_GCC_MAJOR >= 14
  bool earlier = global_dc->warning_as_error_requested_p ();
  global_dc->set_warning_as_error_requested (wanted);
  return earlier;
#else
  return std::exchange (global_dc->warning_as_error_requested, wanted);
#endif
}

bool
has_newer_loop_syntax ([[maybe_unused]] tree t)
{
#if BUILDING_GCC_MAJOR >= 15
  switch (TREE_CODE (t))
    {
    case FOR_STMT:
      return FOR_COND_PREP (t);
    case WHILE_STMT:
      return WHILE_COND_PREP (t);
    case BREAK_STMT:
    case CONTINUE_STMT:
      return TREE_OPERAND (t, 0);
    default:
      break;
    }
#endif
  return false;
}

bool
is_constructor_end ([[maybe_unused]] tree label)
{
#if BUILDING_GCC_MAJOR <= 12
  /* This is the C++ front end's LABEL_DECL_CDTOR.  */
  return c_dialect_cxx () && DECL_LANG_FLAG_2 (label);
#else
  return false;
#endif
}

bool
may_fuse_multiply_add ()
{
  /* GCC fuses only when it optimizes, but the user has said that it may.  */
  const char macro[] = "__FP_FAST_FMA";
  return flag_fp_contract_mode == FP_CONTRACT_FAST
         && cpp_defined (parse_in,
                         reinterpret_cast<const unsigned char *> (macro),
                         sizeof macro - 1);
}

tree
declared_outer_bound (tree parm)
{
  tree attribute = lookup_attribute ("arg spec", DECL_ATTRIBUTES (parm));
  if (!attribute)
    return NULL_TREE;
  tree arguments = TREE_VALUE (attribute);

#if BUILDING_GCC_MAJOR >= 16
  /* A string of flags, then the array type as it was declared.  */
  tree array = TREE_VALUE (tree_last (arguments));
  if (TREE_CODE (array) != ARRAY_TYPE || !TYPE_DOMAIN (array))
    return NULL_TREE;
  if (tree last = TYPE_MAX_VALUE (TYPE_DOMAIN (array)))
    return build2 (PLUS_EXPR, ssizetype, build1 (NOP_EXPR, ssizetype, last),
                   ssize_int (1));
  return COMPLETE_TYPE_P (array) && integer_zerop (TYPE_SIZE (array))
             ? ssize_int (0)
             : NULL_TREE;
#else
  /* A string such as "[$s4]", innermost bound first, in which each '$' stands
     for one of the expressions that follow, outermost first.  */
  std::string bounds = TREE_STRING_POINTER (TREE_VALUE (arguments));
  bounds.pop_back ();
  if (bounds.back () == '$')
    return TREE_VALUE (TREE_CHAIN (arguments));
  size_t digits = bounds.find_last_not_of ("0123456789") + 1;
  if (digits == bounds.size () || bounds[digits - 1] == '*')
    return NULL_TREE;
  return ssize_int (strtoull (bounds.c_str () + digits, nullptr, 10));
#endif
}

int
access_size_index (tree type, int index)
{
  for (tree attribute = lookup_attribute ("access", TYPE_ATTRIBUTES (type));
       attribute;
       attribute = lookup_attribute ("access", TREE_CHAIN (attribute)))
    {
      tree encoded = TREE_VALUE (attribute);
      while (encoded && TREE_CODE (encoded) == TREE_LIST)
        encoded = TREE_VALUE (encoded);
      if (!encoded || TREE_CODE (encoded) != STRING_CST)
        continue;

      /* A run of entries such as "r0,2": the mode, the pointer and its size.
         Those that GCC derives from array bounds have brackets.  */
      for (const char *entry = TREE_STRING_POINTER (encoded);
           (entry = strpbrk (entry, "-rwx")); entry++)
        {
          char *rest;
          if (strtol (entry + 1, &rest, 10) == index && rest[0] == ','
              && ISDIGIT (rest[1]))
            return static_cast<int> (strtol (rest + 1, nullptr, 10));
        }
    }
  return -1;
}

}

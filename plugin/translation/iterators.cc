/* Translating the uses of iterators that the library's own code would hide
   from the loops' analysis.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/polynomial.h"

#include "generic/call-graph.h"
#include "translation/translator.h"

#include "generic/bodies.h"

namespace starpu_gcc::translation
{

namespace
{

/* Whether TYPE is a pointer, or an iterator that only wraps one.  */
bool
is_contiguous_iterator (tree type)
{
  if (TREE_CODE (type) != RECORD_TYPE)
    return TREE_CODE (type) == POINTER_TYPE;
  /* These are libstdc++'s names.  */
  tree name = TYPE_NAME (TYPE_MAIN_VARIANT (type));
  std::vector<tree> fields = data_fields (type);
  return (has_name (name, "__normal_iterator")
          || has_name (name, "_Safe_iterator"))
         && fields.size () == 1
         && is_contiguous_iterator (TREE_TYPE (fields[0]));
}

/* Whether both of ARGUMENTS are such iterators, or refer to them.  */
bool
are_contiguous_iterators (const std::vector<tree> &arguments, tree function)
{
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  return arguments.size () == 2 && types.size () == 2
         && is_contiguous_iterator (non_reference (types[0]))
         && is_contiguous_iterator (non_reference (types[1]));
}

/* Whether the library's FUNCTION may call one of the program's.  */
bool
calls_back (tree function)
{
  std::unordered_set<tree> reached = functions_reached_from (function);
  return !std::all_of (reached.begin (), reached.end (), is_from_library);
}

/* The call of a library's `<=>' that gives the value T, or null.  */
tree
three_way_call (tree t)
{
  while (TREE_CODE (t) == TARGET_EXPR && TARGET_EXPR_INITIAL (t))
    t = TARGET_EXPR_INITIAL (t);
  return is_call_of (t, "operator<=>")
                 && is_from_library (get_callee_fndecl (t))
             ? t
             : NULL_TREE;
}

}

/* The element that ARGUMENT points to.  It is passed for an iterator of TYPE,
   by value or by reference.  */
object
translator::iterator_target (tree argument, tree type)
{
  bool is_indirect = TYPE_REF_P (type) || TREE_ADDRESSABLE (type);
  object part = is_indirect ? pointee (argument) : evaluate (argument);
  for (type = non_reference (type); !POINTER_TYPE_P (type);)
    {
      tree field = data_fields (type)[0];
      part = field_of (part, field);
      type = TREE_TYPE (field);
    }
  object target = target_of (part);
  if (target.data)
    target.data = pin (target.data);
  return target;
}

/* In C++20, `a < b' on iterators is `(a <=> b) < 0'.  If FUNCTION and ARGUMENTS
   are the second of those calls, compare the pointers instead.  */
std::optional<object>
translator::order_iterators (tree function, const std::vector<tree> &arguments)
{
  static const std::map<std::string, tree_code> orders
      = { { "operator<", LT_EXPR },
          { "operator<=", LE_EXPR },
          { "operator>", GT_EXPR },
          { "operator>=", GE_EXPR } };
  auto order = orders.find (name_of (function));
  tree inner = order != orders.end () && arguments.size () == 2
                   ? three_way_call (arguments[0])
                   : NULL_TREE;
  if (!inner || call_expr_nargs (inner) != 2)
    return {};
  std::vector<tree> compared
      = { CALL_EXPR_ARG (inner, 0), CALL_EXPR_ARG (inner, 1) };
  tree three_way = get_callee_fndecl (inner);
  if (!are_contiguous_iterators (compared, three_way))
    return {};
  std::vector<tree> types = parameter_types (TREE_TYPE (three_way));
  object left = iterator_target (compared[0], types[0]);
  object right = iterator_target (compared[1], types[1]);
  return object{ compare_places (order->second, left, right) };
}

/* If FUNCTION is std::reverse over plain data, emit it as a loop that counts.
   The library's own moves two iterators until they meet.  */
std::optional<object>
translator::reverse_range (tree function, const std::vector<tree> &arguments)
{
  if (!c_dialect_cxx () || !has_name (function, "reverse")
      || !decl_in_std_namespace_p (function)
      || !are_contiguous_iterators (arguments, function))
    return {};
  tree iterator = parameter_types (TREE_TYPE (function))[0];
  tree pointer = iterator;
  while (!POINTER_TYPE_P (pointer))
    pointer = TREE_TYPE (data_fields (pointer)[0]);
  tree element = TREE_TYPE (pointer);
  if (TREE_CODE (element) == ARRAY_TYPE || POINTER_TYPE_P (element)
      || calls_back (function))
    return {};

  expr end = iterator_target (arguments[1], iterator).data;
  expr first = iterator_target (arguments[0], iterator).data;
  /* This refuses all but two elements of one array.  */
  compare_places (POINTER_DIFF_EXPR, { end }, { first });
  expr index = ir::counter (":k", ir::int64 (), true);
  expr low = ir::element (first[0], first[1] + index);
  expr high = ir::element (first[0], end[1] - ir::number (1) - index);
  expr half = snapshot (ir::simplified (end[1] - first[1]) / ir::number (2));
  if (!m_where.library_function)
    m_where.library_function = "std::reverse";
  emit (ir::count_up (index, ir::number (0), half, collect ([&] {
                        object kept = make_object (element, ":t",
                                                   ir::storage::temporary);
                        store (kept, { low }, element);
                        store ({ low }, { high }, element);
                        store ({ high }, kept, element);
                      })));
  return object ();
}

}

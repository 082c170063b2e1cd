/* Calls of <math.h> in generated code.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/mathematics.h"

#include "generic/cxx.h"
#include "lowering/runtime.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

using builtin_table
    = std::map<std::string, std::pair<built_in_function, built_in_function>>;

/* The built-in functions, for float and for double, that may compile to an
   instruction or two.  */
const builtin_table &
builtins ()
{
  static const builtin_table all
      = { { "sqrt", { BUILT_IN_SQRTF, BUILT_IN_SQRT } },
          { "floor", { BUILT_IN_FLOORF, BUILT_IN_FLOOR } },
          { "ceil", { BUILT_IN_CEILF, BUILT_IN_CEIL } },
          { "trunc", { BUILT_IN_TRUNCF, BUILT_IN_TRUNC } },
          { "rint", { BUILT_IN_RINTF, BUILT_IN_RINT } },
          { "round", { BUILT_IN_ROUNDF, BUILT_IN_ROUND } },
          { "fma", { BUILT_IN_FMAF, BUILT_IN_FMA } },
          { "pow", { BUILT_IN_POWF, BUILT_IN_POW } },
          { "copysign", { BUILT_IN_COPYSIGNF, BUILT_IN_COPYSIGN } } };
  return all;
}

/* Whether the C library's libmvec has NAME for vectors.  `-lm' brings that in
   as needed.  */
bool
has_vector_form ([[maybe_unused]] const std::string &name)
{
#if defined __x86_64__ && defined __GLIBC__
  std::string names = " cos exp log pow sin ";
#if __GLIBC_PREREQ(2, 35)
  names += "acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc exp10 "
           "exp2 expm1 hypot log10 log1p log2 sinh tan tanh ";
#endif
  return names.find (" " + name + " ") != std::string::npos;
#else
  return false;
#endif
}

/* A declaration of our own, since the program's says that the function sets
   errno.  */
tree
declare_function (const std::string &name, bool is_wide, tree type,
                  const std::vector<tree> &arguments)
{
  std::string symbol = name + (is_wide ? "" : "f");
  tree &function = kept_tree (("const " + symbol).c_str ());
  if (function)
    return function;
  std::vector<tree> types (arguments.size ());
  std::transform (
      arguments.begin (), arguments.end (), types.begin (),
      [] (tree each) { return TYPE_MAIN_VARIANT (TREE_TYPE (each)); });
  function = build_fn_decl (
      symbol.c_str (),
      build_function_type_array (type, static_cast<int> (types.size ()),
                                 types.data ()));
  cxx::complete_declaration (function);
  SET_DECL_ASSEMBLER_NAME (function, DECL_NAME (function));
  TREE_READONLY (function) = DECL_VISIBILITY_SPECIFIED (function) = 1;
  DECL_VISIBILITY (function) = VISIBILITY_DEFAULT;
  if (auto found = builtins ().find (name); found != builtins ().end ())
    set_decl_built_in_function (function, BUILT_IN_NORMAL,
                                is_wide ? found->second.second
                                        : found->second.first);
  if (has_vector_form (name))
    DECL_ATTRIBUTES (function) = build_tree_list (
        get_identifier ("omp declare simd"),
        build_tree_list (NULL_TREE, build_omp_clause (BUILTINS_LOCATION,
                                                      OMP_CLAUSE_NOTINBRANCH)));
  return function;
}

/* fmin or fmax by comparisons, which vectors have.  */
tree
extreme (tree_code beats, tree type, tree first, tree second)
{
  first = save_expr (first);
  second = save_expr (second);
  tree mask = truth_type_for (type);
  tree_code choice = VECTOR_TYPE_P (type) ? VEC_COND_EXPR : COND_EXPR;
  tree better = build3 (choice, type, build2 (beats, mask, second, first),
                        second, first);
  return build2 (COMPOUND_EXPR, type, second,
                 build3 (choice, type,
                         build2 (UNORDERED_EXPR, mask, first, first), second,
                         better));
}

}

tree
call_mathematics (location_t where, const std::string &name, tree type,
                  std::vector<tree> arguments)
{
  static const builtin_table tests
      = { { "isnan", { BUILT_IN_ISNAN, BUILT_IN_ISNAN } },
          { "isinf", { BUILT_IN_ISINF, BUILT_IN_ISINF } },
          { "isfinite", { BUILT_IN_ISFINITE, BUILT_IN_ISFINITE } },
          { "signbit", { BUILT_IN_SIGNBITF, BUILT_IN_SIGNBIT } },
          { "popcount", { BUILT_IN_POPCOUNT, BUILT_IN_POPCOUNTLL } },
          { "clz", { BUILT_IN_CLZ, BUILT_IN_CLZLL } } };
  if (name == "fabs")
    return build1 (ABS_EXPR, type, arguments[0]);
  if (name == "fmin" || name == "fmax")
    return extreme (name == "fmin" ? LT_EXPR : GT_EXPR, type, arguments[0],
                    arguments[1]);

  bool is_wide = int_size_in_bytes (TREE_TYPE (arguments[0])) == 8;
  auto test = tests.find (name);
  tree function = test != tests.end ()
                      ? builtin_decl_explicit (is_wide ? test->second.second
                                                       : test->second.first)
                      : declare_function (name, is_wide, type, arguments);
  return fold_convert (type, call (where, function, arguments));
}

}

/* Translating calls of <math.h> and of GCC's built-in functions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/dialects.h"
#include "kernels/polynomial.h"

#include "translation/translator.h"

#include <cmath>

namespace starpu_gcc::translation
{

namespace
{

using name_set = std::set<std::string>;

/* The math functions that devices have under another name.  */
const std::map<std::string, std::string> &
synonyms ()
{
  static const std::map<std::string, std::string> all
      = { { "nearbyint", "rint" },     { "scalbn", "ldexp" },
          { "lrint", "rint" },         { "llrint", "rint" },
          { "lround", "round" },       { "llround", "round" },
          { "iround", "round" },       { "irint", "rint" },
          { "lfloor", "floor" },       { "ifloor", "floor" },
          { "llfloor", "floor" },      { "lceil", "ceil" },
          { "iceil", "ceil" },         { "llceil", "ceil" },
          { "finite", "isfinite" },    { "labs", "abs" },
          { "llabs", "abs" },          { "imaxabs", "abs" },
          { "popcountl", "popcount" }, { "popcountll", "popcount" },
          { "clzl", "clz" },           { "clzll", "clz" },
          { "ctzl", "ctz" },           { "ctzll", "ctz" },
          { "isinf", "isinf_sign" } };
  return all;
}

bool
is_known (const std::string &name)
{
  static const name_set others
      = { "abs",        "popcount", "clz",      "ctz",      "isnan",
          "isinf_sign", "isfinite", "isnormal", "signbit",  "sincos",
          "modf",       "frexp",    "inf",      "huge_val", "nan" };
  return ir::is_math_function (name) || others.count (name)
         || synonyms ().count (name);
}

const std::map<std::string, tree_code> &
comparisons ()
{
  static const std::map<std::string, tree_code> all
      = { { "isless", LT_EXPR },          { "islessequal", LE_EXPR },
          { "isgreater", GT_EXPR },       { "isgreaterequal", GE_EXPR },
          { "islessgreater", LTGT_EXPR }, { "isunordered", UNORDERED_EXPR } };
  return all;
}

}

expr
translator::math_call (std::string name, const std::vector<tree> &arguments,
                       tree type)
{
  if (synonyms ().count (name))
    name = synonyms ().at (name);
  if (name == "inf" || name == "huge_val" || name == "nan")
    return ir::real_constant (type_of (type), name == "nan" ? NAN : HUGE_VAL);

  std::vector<expr> values;
  std::vector<object> results;
  for (tree each : arguments)
    if (POINTER_TYPE_P (TREE_TYPE (each)))
      results.push_back (pointee (each));
    else
      values.push_back (value (each));
  expr x = values.at (0);
  auto of_x = [&] (const char *function) {
    return ir::call (x->type, function, { x });
  };
  auto test = [&] (const char *function) {
    return ir::truth (ir::call (ir::int32 (), function, { x }));
  };
  auto give = [&] (size_t index, expr result) {
    emit (ir::assign (results.at (index).data, result));
  };
  expr zero = ir::constant (x->type, 0);

  if (name == "isnan" || name == "isfinite" || name == "signbit")
    return test (name.c_str ());
  if (!results.empty () || name == "abs" || name == "ctz" || name[0] == 'i')
    x = values[0] = snapshot (x);
  if (name == "abs")
    return ir::choose (ir::less (x, zero),
                       ir::unary (op::negate, ir::convert (type_of (type), x)),
                       ir::convert (type_of (type), x));
  if (name == "isinf_sign")
    return ir::choose (test ("isinf"),
                       ir::choose (ir::less (x, zero),
                                   ir::constant (ir::int32 (), -1),
                                   ir::truth_value (true)),
                       ir::truth_value (false));
  if (name == "isnormal")
    return ir::both (
        test ("isfinite"),
        ir::negation (ir::less (
            of_x ("fabs"),
            ir::real_constant (x->type,
                               ldexp (1, x->type->size == 4 ? -126 : -1022)))));
  if (name == "ctz")
    return ir::call (ir::int32 (), "popcount",
                     { ir::binary (op::bit_and, ir::unary (op::complement, x),
                                   x - ir::constant (x->type, 1)) });
  if (name == "sincos")
    {
      give (0, of_x ("sin"));
      give (1, of_x ("cos"));
      return {};
    }
  if (name == "modf")
    {
      give (0, of_x ("trunc"));
      return ir::call (
          x->type, "copysign",
          { ir::choose (test ("isinf"), zero, x - of_x ("trunc")), x });
    }
  if (name == "frexp")
    {
      expr exponent = snapshot (ir::choose (
          ir::both (ir::truth (x), test ("isfinite")),
          ir::call (ir::int32 (), "ilogb", { x }) + ir::truth_value (true),
          ir::truth_value (false)));
      give (0, exponent);
      return ir::call (x->type, "ldexp",
                       { x, ir::unary (op::negate, exponent) });
    }
  bool counts = name == "ilogb" || x->type->is_integer ();
  return ir::convert (type_of (type),
                      ir::call (counts ? ir::int32 () : x->type, name, values));
}

/* For memset, memcpy and memmove, as loops over whole elements.  */
object
translator::fill_or_copy (const std::string &name,
                          const std::vector<tree> &arguments)
{
  expr to = pointee (arguments[0]).data;
  to = to ? pin (to) : to;
  expr from
      = name == "memset" ? value (arguments[1]) : pointee (arguments[1]).data;
  if (to && name == "memset")
    from = ir::is_constant (from, 0) && !to->type->is_aggregate ()
               ? ir::constant (to->type, 0)
           : to->type == ir::integer_of (1, to->type->is_signed)
               ? ir::convert (to->type, snapshot (from))
               : expr ();
  else if (from && from.is (op::element))
    from = pin (from);
  else
    from = {};
  if (!to || !from || !to.is (op::element) || from->type != to->type)
    refuse ("it uses '" + name
            + "' on other than arrays of one type; write a loop");
  expr bytes = value (arguments[2]);
  /* std::copy and its kin move whole elements, even where a variable hides that
     their size is a product.  */
  if (c_dialect_cxx () && bytes.is (op::variable)
      && decl_in_std_namespace_p (frames.back ().function))
    {
      expr size = ir::number (static_cast<int64_t> (to->type->size));
      bytes = ir::wide (bytes) / size * size;
    }
  expr end = advance ({ to }, bytes, void_type_node).data;

  expr index = ir::counter (":k", ir::int64 (), true);
  expr count = snapshot (ir::simplified (end[1] - to[1]));
  auto sweep = [&] (expr at) {
    auto moved
        = [=] (expr place) { return ir::element (place[0], place[1] + at); };
    ir::statement loop = ir::count_up (
        index, ir::number (0), count,
        { ir::assign (moved (to), name == "memset" ? from : moved (from),
                      m_where) });
    loop.where = m_where;
    return loop;
  };
  expr backwards = ir::truth_value (false);
  if (name == "memmove" && to[0]->type == from[0]->type)
    backwards = ir::less (from[1], to[1]);
  emit (ir::branch (backwards, { sweep (count - ir::number (1) - index) },
                    { sweep (index) }));
  return pointer_to ({ to });
}

/* GCC folds sincos into the parts of one complex number, which T is one of.  */
expr
translator::sine_or_cosine (tree t)
{
  tree whole = TREE_OPERAND (t, 0);
  while (TREE_CODE (whole) == SAVE_EXPR)
    whole = TREE_OPERAND (whole, 0);
  tree function
      = TREE_CODE (whole) == CALL_EXPR ? get_callee_fndecl (whole) : NULL_TREE;
  if (!function || name_of (function).find ("cexpi") == std::string::npos
      || TREE_SIDE_EFFECTS (CALL_EXPR_ARG (whole, 0)))
    refuse (TREE_CODE (whole) == CALL_EXPR && !function
                ? "it uses a built-in function that devices lack"
                : "it uses complex numbers; use a struct");
  return math_call (TREE_CODE (t) == REALPART_EXPR ? "cos" : "sin",
                    { CALL_EXPR_ARG (whole, 0) }, TREE_TYPE (t));
}

std::optional<object>
translator::library_call (tree function, const std::vector<tree> &arguments,
                          tree type)
{
  if (!fndecl_built_in_p (function) && !DECL_IN_SYSTEM_HEADER (function))
    return {};
  std::string name = name_of (function);
  /* The library's checks for what is undefined anyway.  */
  if (name == "__glibcxx_assert_fail" || name == "__replacement_assert")
    return object ();
  /* Knowing this at once leaves out the checks that it guards.  */
  if (name == "is_constant_evaluated" || name == "__is_constant_evaluated")
    return object{ ir::truth_value (false) };
  if (std::optional<object> result = order_iterators (function, arguments))
    return result;
  if (std::optional<object> result = reverse_range (function, arguments))
    return result;
  /* Under _FORTIFY_SOURCE, the C library wraps built-in functions in checks. */
  if (has_body (function)
      && !(fndecl_built_in_p (function) && DECL_IN_SYSTEM_HEADER (function)))
    return {};
  name = name_without_builtin (function);

  if (name == "unreachable" || name == "prefetch")
    return object ();
  if (name == "is_constant_evaluated" || name == "constant_p")
    return object{ ir::truth_value (false) };
  if (name == "expect" || name == "expect_with_probability"
      || name == "assume_aligned")
    return evaluate (arguments[0]);
  if (name == "memset" || name == "memcpy" || name == "memmove")
    return fill_or_copy (name, arguments);
  if (comparisons ().count (name))
    return evaluate (
        build2 (comparisons ().at (name), type, arguments[0], arguments[1]));

  /* The types tell the variants for float and long double.  */
  if (!is_known (name) && (name.back () == 'f' || name.back () == 'l'))
    name.pop_back ();
  if (!is_known (name))
    return {};
  return object{ math_call (name, arguments, type) };
}

}

/* Interpreting arithmetic while a reduction's buffer is watched.
   SPDX-License-Identifier: GPL-3.0-or-later

   The same operation on the same operands is one atom.  A conversion that
   changes no value makes no atom, so a number is recognized in whichever type
   it is compared or stored.  A complex number is a pair of reals.  */

#include "footprints/interpreter.h"

#include "footprints/derived.h"

namespace starpu_gcc::footprints
{

namespace
{

/* The functions of <math.h> that are operators by another name.  */
const struct
{
  const char *name;
  tree_code code;
} operator_functions[] = {
  { "isgreater", GT_EXPR },       { "isgreaterequal", GE_EXPR },
  { "isless", LT_EXPR },          { "islessequal", LE_EXPR },
  { "islessgreater", LTGT_EXPR }, { "isunordered", UNORDERED_EXPR },
  { "isnan", UNORDERED_EXPR },    { "fmin", MIN_EXPR },
  { "fmax", MAX_EXPR },           { "fabs", ABS_EXPR },
};

/* Whether FUNCTION is the mathematical function STEM, for any real type.  */
bool
is_math_function (tree function, const std::string &stem)
{
  std::string name = library_name (function);
  return name == stem || name == stem + "f" || name == stem + "l";
}

}

bool
interpreter::is_held (tree type) const
{
  return is_followed (type)
         || (m_watched && type
             && (SCALAR_FLOAT_TYPE_P (type)
                 || TREE_CODE (type) == COMPLEX_TYPE));
}

/* Whether an operation in TYPE on A and B must be kept as an exact atom.  */
bool
interpreter::needs_exactness (tree type, const formula &a,
                              const formula &b) const
{
  return m_watched && is_scalar (type) && !POINTER_TYPE_P (type)
         && (m_atoms.is_derived (a) || m_atoms.is_derived (b)
             || (is_held (type) && !is_followed (type)));
}

/* The atom for OPERATION on OPERANDS, whose result has TYPE.  */
formula
interpreter::exact (tree_code operation, tree type,
                    std::vector<formula> operands)
{
  if (!is_held (type))
    {
      for (const formula &each : operands)
        lose (each);
      return 0;
    }
  atom made{ op::exact, std::move (operands) };
  made.operation = operation;
  made.type = TYPE_MAIN_VARIANT (type);
  made.detail = int64_t{ TYPE_UID (made.type) } * MAX_TREE_CODES + operation;
  made.is_derived = operation == ARRAY_REF;
  if (INTEGRAL_TYPE_P (type))
    made.range = range_of (bits_of (type), TYPE_UNSIGNED (type));
  return m_atoms.make (made);
}

/* The value of the real or complex constant T.  Its type is the narrowest that
   holds it.  */
formula
interpreter::exact_constant (tree t)
{
  if (TREE_CODE (t) == COMPLEX_CST)
    return exact (
        COMPLEX_EXPR, TREE_TYPE (t),
        { evaluate (TREE_REALPART (t)), evaluate (TREE_IMAGPART (t)) });
  tree type = TREE_TYPE (t);
  for (tree each : { double_type_node, float_type_node })
    if (exact_real_truncate (TYPE_MODE (each), TREE_REAL_CST_PTR (t)))
      type = each;
  auto found = std::find_if (m_reals.begin (), m_reals.end (), [=] (tree each) {
    return real_identical (TREE_REAL_CST_PTR (each), TREE_REAL_CST_PTR (t));
  });
  if (found == m_reals.end ())
    found = m_reals.insert (found, t);
  return exact (REAL_CST, type, { found - m_reals.begin () });
}

/* Part INDEX of the complex VALUE of TYPE: 0 is the real part.  */
formula
interpreter::complex_part (const formula &value, tree type, int index)
{
  spend (1);
  const atom &whole = m_atoms[value.as_symbol ()];
  if (whole.operation == COMPLEX_EXPR)
    return whole.operands[index];
  if (whole.code == op::select)
    return m_atoms.make (op::select,
                         { whole.operands[0],
                           complex_part (whole.operands[1], type, index),
                           complex_part (whole.operands[2], type, index) });
  return exact (index ? IMAGPART_EXPR : REALPART_EXPR, TREE_TYPE (type),
                { value, 0 });
}

formula
interpreter::convert_exactly (const formula &value, tree from, tree to)
{
  if (TREE_CODE (from) == COMPLEX_TYPE && TREE_CODE (to) == COMPLEX_TYPE)
    {
      auto part = [&] (int index) {
        return convert (complex_part (value, from, index), TREE_TYPE (from),
                        TREE_TYPE (to));
      };
      return exact (COMPLEX_EXPR, to, { part (0), part (1) });
    }
  if (!is_held (from))
    return any_value (to);
  if (TREE_CODE (to) == BOOLEAN_TYPE)
    return compare (NE_EXPR, from, value, 0);
  bool is_same_kind = INTEGRAL_TYPE_P (from) == INTEGRAL_TYPE_P (to);
  return is_held (to) && is_same_kind
                 && (holds_all_of (to, from) || fits (m_atoms, value, to))
             ? value
             : exact (CONVERT_EXPR, to, { value });
}

formula
interpreter::compare_exactly (tree_code code, tree type, const formula &a,
                              const formula &b)
{
  bool is_equality = code == EQ_EXPR || code == NE_EXPR;
  auto unless_equal = [&] (const formula &truth) {
    return code == EQ_EXPR || code == ORDERED_EXPR ? m_atoms.negation (truth)
                                                   : truth;
  };
  if (is_equality && INTEGRAL_TYPE_P (type) && b == 0)
    return unless_equal (m_atoms.negation (m_atoms.make (op::is_zero, { a })));
  /* All the ways to ask whether a number is a NaN get one atom.  */
  if (SCALAR_FLOAT_TYPE_P (type) && a == b
      && (is_equality || code == ORDERED_EXPR))
    return unless_equal (exact (UNORDERED_EXPR, boolean_type_node, { a, a }));
  return exact (code, boolean_type_node, { a, b });
}

formula
interpreter::compute_exactly (tree_code code, tree type, const formula &a,
                              const formula &b)
{
  if (TREE_CODE (type) == COMPLEX_TYPE
      && (code == PLUS_EXPR || code == MINUS_EXPR))
    {
      auto part = [&] (int index) {
        return compute (code, TREE_TYPE (type), complex_part (a, type, index),
                        complex_part (b, type, index));
      };
      return exact (COMPLEX_EXPR, type, { part (0), part (1) });
    }
  if (code == UNARY_PLUS_EXPR)
    return a;
  /* These do not round, so the result fits any type that the operands fit.  */
  bool is_unary = code == ABS_EXPR || code == NEGATE_EXPR;
  if (SCALAR_FLOAT_TYPE_P (type)
      && (is_unary || code == MIN_EXPR || code == MAX_EXPR))
    for (tree narrower : { double_type_node, float_type_node })
      if (fits (m_atoms, a, narrower)
          && (is_unary || fits (m_atoms, b, narrower)))
        type = narrower;
  return exact (code, type, { a, b });
}

/* The result of SITE, if it calls a built-in function that only computes a
   number from other numbers.  */
std::optional<formula>
interpreter::call_exactly (const call_site &site)
{
  tree function = site.function;
  tree type = TREE_TYPE (site.call);
  auto is_number
      = [this] (tree each) { return is_held (each) && !POINTER_TYPE_P (each); };
  if (!function || !is_from_library (function) || site.types.empty ()
      || !is_number (type)
      || !std::all_of (site.types.begin (), site.types.end (), is_number))
    return {};
  const formula &first = site.arguments.front ();
  const formula &last = site.arguments.back ();
  for (auto [name, code] : operator_functions)
    if (is_math_function (function, name)
        && SCALAR_FLOAT_TYPE_P (site.types.front ())
        && SCALAR_FLOAT_TYPE_P (site.types.back ()))
      return TREE_CODE_CLASS (code) == tcc_comparison
                 ? exact (code, boolean_type_node, { first, last })
                 : compute (code, type, first, code == ABS_EXPR ? 0 : last);
  /* Functions that give a real are not marked const, as they set errno.  */
  if (!fndecl_built_in_p (function)
      || (is_followed (type) && !TREE_READONLY (function)))
    return {};
  if (library_name (function).rfind ("expect", 0) == 0)
    return first;
  if (is_math_function (function, "fma") && site.arguments.size () == 3)
    return compute (PLUS_EXPR, type,
                    compute (MULT_EXPR, type, first, site.arguments[1]), last);
  std::vector<formula> operands = site.arguments;
  operands.emplace_back (DECL_UID (function));
  return exact (CALL_EXPR, type, operands);
}

}

/* Questions about the values of a run that watches a reduction's buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/derived.h"

namespace starpu_gcc::footprints
{

bool
holds_all_of (tree to, tree from)
{
  if (SCALAR_FLOAT_TYPE_P (to) && SCALAR_FLOAT_TYPE_P (from))
    return TYPE_MODE (to) == TYPE_MODE (from)
           || TYPE_PRECISION (to) > TYPE_PRECISION (from);
  if (!INTEGRAL_TYPE_P (to) || !INTEGRAL_TYPE_P (from))
    return false;
  if (TREE_CODE (from) == BOOLEAN_TYPE || TREE_CODE (to) == BOOLEAN_TYPE)
    return TREE_CODE (from) == BOOLEAN_TYPE;
  return TYPE_UNSIGNED (to) == TYPE_UNSIGNED (from)
             ? TYPE_PRECISION (to) >= TYPE_PRECISION (from)
             : TYPE_UNSIGNED (from)
                   && TYPE_PRECISION (to) > TYPE_PRECISION (from);
}

bool
fits (atom_table &atoms, const formula &value, tree type)
{
  if (tree own = atoms[value.as_symbol ()].type;
      own && holds_all_of (type, own))
    return true;
  interval known = atoms.range (value);
  auto holds = [=] (int64_t end) {
    return end != INT64_MIN && end != INT64_MAX
           && int_fits_type_p (build_int_cst (long_long_integer_type_node, end),
                               type);
  };
  return INTEGRAL_TYPE_P (type) && holds (known.least) && holds (known.most);
}

bool
is_truth (atom_table &atoms, const formula &value)
{
  return (value.as_symbol () || (formula (1) - value).as_symbol ())
         && fits (atoms, value, boolean_type_node);
}

bool
tests_for_nan (atom_table &atoms, const formula &truth)
{
  bool found = false;
  atoms.visit (truth, [&] (symbol name) {
    const atom &test = atoms[name];
    found |= test.operation == UNORDERED_EXPR
             && test.operands[0] == test.operands[1];
    return test.code == op::both;
  });
  return found;
}

bool
any_derived (const atom_table &atoms, const std::vector<formula> &values)
{
  return std::any_of (
      values.begin (), values.end (),
      [&] (const formula &each) { return atoms.is_derived (each); });
}

std::set<symbol>
reachable_bases (findings &found, const formula &pointer)
{
  std::set<symbol> bases;
  std::vector<formula> left = { pointer };
  auto add = [&] (const auto &pointers) {
    left.insert (left.end (), pointers.begin (), pointers.end ());
  };
  while (!left.empty ())
    {
      formula next = std::move (left.back ());
      left.pop_back ();
      symbol name = found.atoms.base (next);
      if (next.as_constant () || !bases.insert (name).second)
        continue;
      const atom &base = found.atoms[name];
      if (!name || (base.code == op::choice && base.lows.empty ()))
        {
          for (const auto &[object, facts] : found.objects)
            if (facts.has_escaped)
              left.push_back (formula::of (object));
        }
      else if (base.code == op::object)
        {
          add (found.objects[name].contents);
          if (found.objects[name].has_escaped)
            add (found.pool);
        }
      else if (base.code == op::choice)
        add (base.lows);
      else if (base.code == op::select)
        add (std::array{ base.operands[1], base.operands[2] });
      else if (base.code == op::array || base.code == op::load)
        left.push_back (base.operands[0]);
    }
  return bases;
}

}

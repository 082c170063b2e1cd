/* Exact traces: following all that depends on a watched buffer.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

namespace starpu_gcc::paths
{

namespace
{

/* The comparisons that <math.h> spells as calls.  */
struct comparing_function
{
  const char *name;
  tree_code code;
};

const comparing_function comparing_functions[] = {
  { "isgreater", GT_EXPR },       { "isgreaterequal", GE_EXPR },
  { "isless", LT_EXPR },          { "islessequal", LE_EXPR },
  { "islessgreater", LTGT_EXPR }, { "isunordered", UNORDERED_EXPR },
  { "isnan", UNORDERED_EXPR },
};

/* Whether NAME is that of the mathematical function STEM, for any type.  */
bool
is_math_function (const std::string &name, const std::string &stem)
{
  return name == stem || name == stem + "f" || name == stem + "l";
}

}

void
tracer::watch (const buffer_argument &buffer, const formula &argument)
{
  symbols.watched.base = symbols.base (buffer.bytes.address);
  /* A container's pointer needs a cell, to outlast calls that are not seen. */
  if (buffer.declared->copied_class)
    m_memory.imply (
        here.values,
        argument + static_cast<int64_t> (buffer.declared->pointer_offset),
        buffer.bytes.address);
  for (const auto &[place, held] : here.values)
    m_memory.note_holder (place.first, held->value);
}

formula
tracer::watched_element (const formula &address, tree type)
{
  formula value = symbols.result (symbol_kind::number, ARRAY_REF,
                                  { address, here.watched_changed }, type);
  symbols[value.as_symbol ()].is_derived = true;
  return value;
}

bool
tracer::any_derived (const std::vector<guard> &guards,
                     const std::vector<guard> &earlier)
{
  return std::any_of (guards.begin (), guards.end (), [&] (const guard &each) {
    return symbols.is_derived (each.holds) && !has_guard (earlier, each.holds);
  });
}

bool
tracer::are_unrelated (const std::vector<formula> &arguments)
{
  std::set<symbol> bases;
  for (const formula &each : arguments)
    {
      if (symbols.is_derived (each))
        return false;
      bases.insert (symbols.base (each));
    }
  return !symbols.lead_to_watched (bases);
}

/* Whether T, which is not understood, stays where it is and names nothing that
   leads to what is watched.  Many OpenMP constructs and `asm' statements do. */
bool
tracer::is_unrelated (tree t)
{
  std::set<symbol> named;
  bool may_leave = find_tree (t, [&] (tree each) {
    if (auto found = calls.back ().objects.find (each);
        found != calls.back ().objects.end ())
      named.insert (symbols.base (found->second));
    tree_code code = TREE_CODE (each);
    return is_another_name (each) || code == LABEL_DECL || code == RETURN_EXPR
           || code == BREAK_STMT || code == CONTINUE_STMT;
  });
  symbols.watched.adrift.insert (named.begin (), named.end ());
  return !may_leave && !symbols.lead_to_watched (named);
}

/* The path that has ENDED a statement is about to go on with only the EARLIER
   guards.  */
void
tracer::note_dropped_guards (const path &ended,
                             const std::vector<guard> &earlier)
{
  if (ended.reached && any_derived (ended.guards, earlier))
    on_lost_track ();
}

/* A conversion that changes no value gives the same symbol, so that a number
   can be recognized in whichever type it is compared or stored.  */
formula
tracer::convert_exactly (const formula &value, tree from, tree to)
{
  if (POINTER_TYPE_P (to) && !INTEGRAL_TYPE_P (from))
    return value;
  if (POINTER_TYPE_P (from) && TREE_CODE (to) != BOOLEAN_TYPE)
    escape (value, true);
  if (holds_all_of (to, from) || symbols.fits (value, to)
      || TYPE_MAIN_VARIANT (to) == TYPE_MAIN_VARIANT (from))
    return value;
  return symbols.result (POINTER_TYPE_P (to) ? symbol_kind::pointer
                                             : symbol_kind::number,
                         CONVERT_EXPR, { value }, to);
}

formula
tracer::compare_exactly (tree_code code, tree type, const formula &a,
                         const formula &b)
{
  bool is_equality = code == EQ_EXPR || code == NE_EXPR;
  auto unless_equal = [=] (const formula &truth) {
    return code == EQ_EXPR || code == ORDERED_EXPR ? negation (truth) : truth;
  };
  if (is_equality && INTEGRAL_TYPE_P (type) && b == 0)
    return unless_equal (negation (symbols.is_zero (a)));
  /* All the ways to ask whether a number is a NaN get one symbol.  */
  if (SCALAR_FLOAT_TYPE_P (type) && a == b
      && (is_equality || code == ORDERED_EXPR))
    return unless_equal (
        symbols.result (symbol_kind::truth, UNORDERED_EXPR, { a, a }));
  return symbols.result (symbol_kind::truth, code, { a, b });
}

formula
tracer::compute_exactly (tree_code code, tree type, const formula &a,
                         const formula &b)
{
  /* These do not round, so a wider type makes no difference.  */
  if (tree own = symbols[a.as_symbol ()].type;
      (code == ABS_EXPR || code == NEGATE_EXPR) && SCALAR_FLOAT_TYPE_P (type)
      && own && SCALAR_FLOAT_TYPE_P (own))
    type = own;
  if (code == UNARY_PLUS_EXPR)
    return a;
  /* The lesser or the greater of two numbers fits where both do.  */
  if (code == MIN_EXPR || code == MAX_EXPR)
    for (const formula *each : { &a, &b })
      if (tree own = symbols[each->as_symbol ()].type;
          own && symbols.fits (a, own) && symbols.fits (b, own))
        type = own;
  return symbols.result (symbol_kind::number, code, { a, b }, type);
}

/* The result of the library's FUNCTION, called NAME, if it only computes a
   number from others.  */
std::optional<formula>
tracer::call_exactly (tree function, const std::string &name,
                      const std::vector<formula> &arguments)
{
  tree type = TREE_TYPE (TREE_TYPE (function));
  const formula &first = arguments.front ();
  const formula &last = arguments.back ();
  for (const comparing_function &each : comparing_functions)
    if (is_math_function (name, each.name))
      return symbols.result (symbol_kind::truth, each.code, { first, last });

  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  auto is_number
      = [] (tree each) { return is_scalar (each) && !POINTER_TYPE_P (each); };
  if (!fndecl_built_in_p (function) || !is_number (type)
      || !std::all_of (types.begin (), types.end (), is_number)
      || name == "putchar")
    return {};
  if (is_math_function (name, "fmin") || is_math_function (name, "fmax"))
    return compute (name[2] == 'a' ? MAX_EXPR : MIN_EXPR, type, first, last);
  if (is_math_function (name, "fabs"))
    return compute (ABS_EXPR, type, first, 0);
  if (is_math_function (name, "fma") && arguments.size () == 3)
    return compute (PLUS_EXPR, type,
                    compute (MULT_EXPR, type, first, arguments[1]), last);
  std::vector<formula> operands = arguments;
  operands.emplace_back (DECL_UID (function));
  return symbols.result (symbol_kind::number, CALL_EXPR, operands, type);
}

/* The truth of those of the GUARDS that ask whether a number is a NaN.  */
formula
tracer::nan_tests (const std::vector<guard> &guards)
{
  formula all = 1;
  for (const guard &each : guards)
    if (symbols.tests_for_nan (each.holds))
      all = symbols.both (all, each.holds);
  return all;
}

/* Merge OTHER's values into INTO's, before their guards are.  A watched value
   that differs between them is not forgotten, but becomes a choice.  Returns
   whether INTO's values have changed.  */
bool
tracer::merge_watched (path &into, const path &other, symbol before_loop)
{
  if (into.watched_changed != other.watched_changed)
    into.watched_changed = tick ();
  formula own_way = conjunction (into.guards, other.guards);
  formula other_way = conjunction (other.guards, into.guards);
  bool by_derived
      = symbols.is_derived (own_way) || symbols.is_derived (other_way);
  /* Then no guard tells the two paths apart.  */
  if (own_way == 1 || other_way == 1)
    {
      if (by_derived)
        on_lost_track ();
      own_way = symbols.fresh ({ symbol_kind::truth });
    }

  auto join = [&] (const formula &own,
                   const formula &theirs) -> std::optional<formula> {
    if (!by_derived && !symbols.is_derived (own) && !symbols.is_derived (theirs)
        && (symbols.base (own) == symbols.base (theirs)
            || !(symbols.is_watched (own) || symbols.is_watched (theirs))))
      return {};
    if (by_derived || any_derived (into.guards) || symbols.base (own)
        || symbols.base (theirs))
      return symbols.choice (own_way, own, theirs);

    /* The top of a loop keeps one list, and each iteration adds to it.  */
    formula joined = own;
    if (own.as_symbol () <= before_loop
        || symbols[own.as_symbol ()].code != TREE_LIST)
      {
        symbol_facts list;
        list.is_derived = true;
        list.code = TREE_LIST;
        list.operands = { nan_tests (into.guards), own };
        joined = symbols.fresh (list);
      }
    std::vector<formula> &options = symbols[joined.as_symbol ()].operands;
    options.push_back (nan_tests (other.guards));
    options.push_back (theirs);
    return joined;
  };
  return m_memory.merge (into.values, other.values, join, by_derived);
}

}

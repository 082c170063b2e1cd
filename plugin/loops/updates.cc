/* Statements that only accumulate into a place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/updates.h"

#include "loops/expressions.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

using result = std::optional<update>;

/* The name of the library's function that E calls, without any suffix for its
   type; or nothing.  */
std::string
called_name (tree e)
{
  tree called = call_in (e);
  std::string name = called ? library_name (direct_callee (called)) : "";
  return name.size () > 3 && name[0] == 'f'
                 && (name.back () == 'f' || name.back () == 'l')
             ? name.substr (0, name.size () - 1)
             : name;
}

/* Argument INDEX of the call in E, even if it is passed by reference.  */
tree
argument (tree e, int index)
{
  tree passed = bare (CALL_EXPR_ARG (call_in (e), index));
  if (!POINTER_TYPE_P (TREE_TYPE (passed)))
    return passed;
  return TREE_CODE (passed) == ADDR_EXPR
             ? bare (TREE_OPERAND (passed, 0))
             : build1 (INDIRECT_REF, TREE_TYPE (TREE_TYPE (passed)), passed);
}

/* E without a comparison with zero, as makes a truth value of a number.  */
tree
untested (tree e)
{
  e = bare (e);
  return TREE_CODE (e) == NE_EXPR && integer_zerop (TREE_OPERAND (e, 1))
             ? untested (TREE_OPERAND (e, 0))
             : e;
}

tree_code
operation_of (tree e)
{
  switch (TREE_CODE (e))
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
      return PLUS_EXPR;
    case TRUTH_ANDIF_EXPR:
    case TRUTH_AND_EXPR:
      return TRUTH_AND_EXPR;
    case TRUTH_ORIF_EXPR:
    case TRUTH_OR_EXPR:
      return TRUTH_OR_EXPR;
    case TRUTH_XOR_EXPR:
      return BIT_XOR_EXPR;
    case MULT_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
      return TREE_CODE (e);
    default:
      return called_name (e) == "fma"    ? PLUS_EXPR
             : called_name (e) == "fmin" ? MIN_EXPR
             : called_name (e) == "fmax" ? MAX_EXPR
                                         : ERROR_MARK;
    }
}

/* Whether E is PLACE with other things accumulated into it, all by one
   OPERATION.  That is set by the first.  */
bool
accumulates (tree e, tree place, tree_code &operation)
{
  bool is_truth = TREE_CODE (TREE_TYPE (place)) == BOOLEAN_TYPE
                  || operation == TRUTH_AND_EXPR || operation == TRUTH_OR_EXPR;
  e = is_truth ? untested (e) : bare (e);
  if (same (e, place))
    return true;
  if (TREE_CODE (e) == COMPOUND_EXPR)
    return !mentions (TREE_OPERAND (e, 0), place)
           && accumulates (TREE_OPERAND (e, 1), place, operation);
  if (TREE_CODE (e) == COND_EXPR)
    return !mentions (TREE_OPERAND (e, 0), place)
           && accumulates (TREE_OPERAND (e, 1), place, operation)
           && accumulates (TREE_OPERAND (e, 2), place, operation);

  tree_code own = operation_of (e);
  if (own == ERROR_MARK || (operation != ERROR_MARK && operation != own))
    return false;
  operation = own;
  std::vector<tree> operands (call_in (e) ? call_expr_nargs (call_in (e)) : 2);
  for (int i = 0; i < static_cast<int> (operands.size ()); i++)
    operands[i] = call_in (e) ? argument (e, i) : TREE_OPERAND (e, i);
  auto has_place = [=] (tree each) { return mentions (each, place); };
  auto total = std::find_if (operands.begin (), operands.end (), has_place);
  return std::count_if (operands.begin (), operands.end (), has_place) == 1
         && (operands.size () == 3
                 ? total == operands.end () - 1
                 : TREE_CODE (e) != MINUS_EXPR || total == operands.begin ())
         && accumulates (*total, place, operation);
}

/* Fill in FOUND for a store of OFFERED that is made if TEST holds, or if
   IS_NEGATED does not.  */
result
as_extreme (update found, tree test, tree offered, bool is_negated)
{
  test = untested (test);
  tree_code code = TREE_CODE (test);
  if (code == TRUTH_NOT_EXPR)
    return as_extreme (found, TREE_OPERAND (test, 0), offered, !is_negated);
  if ((code == TRUTH_ANDIF_EXPR || code == TRUTH_AND_EXPR) && !is_negated)
    for (int side : { 0, 1 })
      if (!mentions (TREE_OPERAND (test, side), found.place))
        return as_extreme (found, TREE_OPERAND (test, !side), offered, false);
  if (code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR
      || code == UNGE_EXPR)
    {
      code = code == UNLT_EXPR   ? GE_EXPR
             : code == UNLE_EXPR ? GT_EXPR
             : code == UNGT_EXPR ? LE_EXPR
                                 : LT_EXPR;
      is_negated = !is_negated;
    }
  if ((code != LT_EXPR && code != LE_EXPR && code != GT_EXPR && code != GE_EXPR)
      || mentions (offered, found.place))
    return {};

  int own = mentions (TREE_OPERAND (test, 1), found.place);
  tree kept = TREE_OPERAND (test, own);
  tree compared = TREE_OPERAND (test, !own);
  found.relation = own ? code : swap_tree_comparison (code);
  found.is_negated = is_negated;
  found.operation
      = (found.relation == LT_EXPR || found.relation == LE_EXPR) != is_negated
            ? MIN_EXPR
            : MAX_EXPR;
  /* A store that cut an integer short would change the order.  */
  bool is_kept_whole = !INTEGRAL_TYPE_P (TREE_TYPE (found.place))
                       || TYPE_PRECISION (TREE_TYPE (bare (compared)))
                              <= TYPE_PRECISION (TREE_TYPE (found.place));
  if (same (kept, found.place) && same (compared, offered) && is_kept_whole)
    return found;
  found.key = kept;
  return !is_negated && is_local (found.place) && DECL_P (bare (offered))
                 && same (kept, compared, found.place, bare (offered))
             ? result (found)
             : result ();
}

result
as_assignment (tree statement, tree store)
{
  tree place = bare (TREE_OPERAND (store, 0));
  update found{ statement, place, store, ERROR_MARK };
  tree type = TREE_TYPE (place);
  if (!INTEGRAL_TYPE_P (type) && !SCALAR_FLOAT_TYPE_P (type)
      && TREE_CODE (type) != COMPLEX_TYPE)
    return {};
  tree value = bare (TREE_OPERAND (store, 1));
  if (is_increment (store))
    found.operation = PLUS_EXPR;
  else if (std::string name = called_name (value);
           (name == "min" || name == "max")
           && call_expr_nargs (call_in (value)) == 2)
    {
      /* std::min and std::max return their first argument, unless the second is
         strictly beyond it.  */
      int own = same (argument (value, 1), place);
      found.operation = name == "min" ? MIN_EXPR : MAX_EXPR;
      found.relation = (name == "min") != own ? LT_EXPR : GT_EXPR;
      found.is_negated = own;
      if (!same (argument (value, own), place)
          || mentions (argument (value, !own), place))
        return {};
    }
  else if (TREE_CODE (value) == COND_EXPR
           && mentions (TREE_OPERAND (value, 0), place))
    {
      int own = same (TREE_OPERAND (value, 1), place) ? 1 : 2;
      result chosen = same (TREE_OPERAND (value, own), place)
                          ? as_extreme (found, TREE_OPERAND (value, 0),
                                        TREE_OPERAND (value, 3 - own), own == 1)
                          : result ();
      return chosen && !chosen->key ? chosen : result ();
    }
  else if (!accumulates (value, place, found.operation)
           || found.operation == ERROR_MARK)
    return {};

  if (TREE_CODE (type) == BOOLEAN_TYPE
      && (found.operation == PLUS_EXPR || found.operation == MULT_EXPR))
    return {};
  if (found.is_extreme () && found.relation == ERROR_MARK
      && INTEGRAL_TYPE_P (type))
    found.relation = found.operation == MIN_EXPR ? LT_EXPR : GT_EXPR;
  return found;
}

/* Append the statements of ARM to LIST.  */
void
flatten_arm (tree arm, std::vector<tree> &list)
{
  if (!arm)
    return;
  arm = bare_statement (arm);
  if (TREE_CODE (arm) == BIND_EXPR)
    flatten_arm (BIND_EXPR_BODY (arm), list);
  else if (TREE_CODE (arm) == STATEMENT_LIST)
    for (tree_stmt_iterator i = tsi_start (arm); !tsi_end_p (i); tsi_next (&i))
      flatten_arm (tsi_stmt (i), list);
  else if (TREE_CODE (arm) == COMPOUND_EXPR)
    for (int side : { 0, 1 })
      flatten_arm (TREE_OPERAND (arm, side), list);
  else if (TREE_SIDE_EFFECTS (arm) || TREE_CODE (arm) == MODIFY_EXPR)
    list.push_back (arm);
}

result
as_conditional (tree statement)
{
  std::vector<tree> arms[2];
  for (int i = 0; i < 2; i++)
    flatten_arm (TREE_OPERAND (statement, i + 1), arms[i]);
  const std::vector<tree> &taken = arms[arms[0].empty ()];
  if ((!arms[0].empty () && !arms[1].empty ())
      || !std::all_of (taken.begin (), taken.end (), [] (tree each) {
           return TREE_CODE (each) == MODIFY_EXPR;
         }))
    return {};

  for (tree store : taken)
    if (tree place = bare (TREE_OPERAND (store, 0));
        INTEGRAL_TYPE_P (TREE_TYPE (place))
        || SCALAR_FLOAT_TYPE_P (TREE_TYPE (place)))
      if (result found = as_extreme ({ statement, place, store, ERROR_MARK },
                                     TREE_OPERAND (statement, 0),
                                     TREE_OPERAND (store, 1), arms[0].empty ()))
        {
          for (tree other : taken)
            if (other != store && mentions (other, place))
              return {};
            else if (other != store)
              found->companions.push_back (other);
          return found;
        }
  return {};
}

}

bool
update::is_like (const update &other) const
{
  return operation == other.operation && relation == other.relation
         && is_negated == other.is_negated && same (key, other.key)
         && TYPE_MAIN_VARIANT (TREE_TYPE (place))
                == TYPE_MAIN_VARIANT (TREE_TYPE (other.place))
         && std::equal (
             companions.begin (), companions.end (), other.companions.begin (),
             other.companions.end (), [] (tree a, tree b) {
               return same (TREE_OPERAND (a, 0), TREE_OPERAND (b, 0));
             });
}

std::vector<tree>
update::occurrences_of (tree wanted) const
{
  std::vector<tree> found;
  tree whole = statement;
  wanted = bare (wanted);
  walk (whole, [&] (tree t) {
    /* A reference may be passed straight on, with no operator to follow it.  */
    bool is_address
        = TREE_CODE (wanted) == INDIRECT_REF
          && TREE_CODE (t) == TREE_CODE (bare (TREE_OPERAND (wanted, 0)))
          && !DECL_P (t) && same (t, TREE_OPERAND (wanted, 0));
    bool is_place
        = is_address
          || (TREE_CODE (t) == TREE_CODE (wanted) && same (t, wanted));
    if (is_place)
      found.push_back (t);
    return !is_place;
  });
  return found;
}

std::optional<update>
as_update (tree statement)
{
  result found;
  if (TREE_CODE (statement) == COND_EXPR)
    found = as_conditional (statement);
  else if (TREE_CODE (statement) == MODIFY_EXPR || is_increment (statement))
    found = as_assignment (statement, statement);
  if (!found)
    return {};
  tree place = found->place;
  bool has_address = TREE_CODE (place) != COMPONENT_REF
                     || !DECL_BIT_FIELD_TYPE (TREE_OPERAND (place, 1));
  return has_address && !TREE_THIS_VOLATILE (place)
                 && !TYPE_ATOMIC (TREE_TYPE (place))
             ? found
             : result ();
}

}

/* Translating expressions, other than operators.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/effects.h"
#include "kernels/polynomial.h"

#include "translation/translator.h"
#include "translation/implicit.h"

#include "real.h"

namespace starpu_gcc::translation
{

namespace
{

constexpr int depth_limit = 4000;
/* The most tree nodes to translate, with each function counted once for each
   call.  */
constexpr size_t work_limit = 300000;
/* A heavier expression gets a variable, for the devices' parsers.  */
constexpr size_t weight_limit = 200;

bool
is_number (tree type)
{
  return INTEGRAL_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (type);
}

double
as_double (tree constant)
{
  long halves[2];
  REAL_VALUE_TO_TARGET_DOUBLE (TREE_REAL_CST (constant), halves);
  uint64_t bits = static_cast<uint64_t> (halves[!FLOAT_WORDS_BIG_ENDIAN]) << 32
                  | static_cast<uint32_t> (halves[FLOAT_WORDS_BIG_ENDIAN]);
  double result;
  memcpy (&result, &bits, sizeof result);
  return result;
}

/* Whether T is a parameter or a result that the ABI passes by its address.
   GCC has made it a reference since its uses were copied.  */
bool
is_invisible_reference (tree t)
{
  return (TREE_CODE (t) == PARM_DECL || TREE_CODE (t) == RESULT_DECL)
         && DECL_BY_REFERENCE (t);
}

/* PLACE without what is known of its subscripts, which is not true of a pointer
   just past the end.  */
expr
without_bounds (expr place)
{
  return place && place.is (op::element) ? ir::element (place[0], place[1])
                                         : place;
}

}

void
translator::emit (ir::statement added)
{
  added.where = m_where;
  code.push_back (std::move (added));
}

void
translator::set_position (location_t where)
{
  if (get_pure_location (where) > BUILTINS_LOCATION)
    m_location = where;
  /* The user is shown the line that led into a library's header.  */
  where = expansion_point_location_if_in_system_header (where);
  if (where > BUILTINS_LOCATION && !in_system_header_at (where))
    m_where = { where, LOCATION_LINE (where), m_where.library_function };
}

object
translator::evaluate (tree t)
{
  if (!t)
    return {};
  ir::position outer = m_where;
  location_t outer_location = m_location;
  set_position (EXPR_LOCATION (t));
  if (++m_depth > depth_limit)
    refuse ("an expression is nested over " + std::to_string (depth_limit)
            + " deep");
  if (++m_work > work_limit)
    refuse_verbatim ("with the functions that it calls, it has over "
                     + std::to_string (work_limit) + " operations");
  if (TREE_THIS_VOLATILE (t) && (DECL_P (t) || REFERENCE_CLASS_P (t))
      && TREE_CODE (t) != FUNCTION_DECL)
    refuse ("it uses a volatile object");

  object result = dispatch (t);
  if (result.data && result.data->weight > weight_limit)
    result.data = ir::is_place (result.data) ? pin (result.data)
                                             : snapshot (result.data);
  m_depth--;
  m_where = outer;
  m_location = outer_location;
  return result;
}

expr
translator::value (tree t)
{
  expr data = evaluate (t).data;
  ir::type_ref type = type_of (TREE_TYPE (t));
  if (!data)
    refuse ("it uses an expression that devices have no form of");
  return ir::convert (type, data);
}

expr
translator::condition (tree t)
{
  if (!POINTER_TYPE_P (TREE_TYPE (t)))
    return ir::truth (value (t));
  return value (
      build2 (NE_EXPR, boolean_type_node, t, build_int_cst (TREE_TYPE (t), 0)));
}

object
translator::pointee (tree t)
{
  return target_of (evaluate (t));
}

object
translator::dispatch (tree t)
{
  if (std::optional<object> result = statement (t))
    return *result;
  tree type = TREE_TYPE (t);
  tree first = EXPR_P (t) && TREE_OPERAND_LENGTH (t) > 0 ? TREE_OPERAND (t, 0)
                                                         : NULL_TREE;
  switch (TREE_CODE (t))
    {
    case INTEGER_CST:
      if (is_number (type))
        return { ir::constant (type_of (type), TREE_INT_CST_LOW (t)) };
      if (!integer_zerop (t))
        refuse ("it makes a pointer from a number");
      return pointer_to ({ ir::element (
          ir::constant (ir::handle_to (
                            POINTER_TYPE_P (type)
                                    && COMPLETE_TYPE_P (TREE_TYPE (type))
                                    && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))
                                    && !POINTER_TYPE_P (TREE_TYPE (type))
                                ? element_type (TREE_TYPE (type))
                                : ir::integer_of (1, false)),
                        0),
          ir::number (0)) });
    case REAL_CST:
      return { ir::real_constant (type_of (type), as_double (t)) };
    case STRING_CST:
      return { ir::element (ir::table (":text", constant_data (t, type)),
                            ir::number (0)) };
    case VOID_CST:
    case EMPTY_CLASS_EXPR:
      return {};
    case CONST_DECL:
      return evaluate (DECL_INITIAL (t));
    case FUNCTION_DECL:
      return { {}, {}, t };
    case RESULT_DECL:
      return frames.back ().result;
    case VAR_DECL:
    case PARM_DECL:
      return variable (t);
    case SIZEOF_EXPR:
      return evaluate (fold_sizeof_expr (t));

    case ADDR_EXPR:
      {
        object target = evaluate (first);
        target.data = without_bounds (target.data);
        return pointer_to (target);
      }
    case INDIRECT_REF:
      /* Only GCC's later rewriting, as of a returned local, makes these.  */
      if (is_invisible_reference (first))
        return evaluate (first);
      return view_as (pointee (first), type);
    case MEM_REF:
      return view_as (
          advance (pointee (first),
                   ir::number (mem_ref_offset (t).force_shwi ().to_constant ()),
                   void_type_node),
          type);
    case POINTER_PLUS_EXPR:
      {
        object start = pointee (first);
        return pointer_to (
            advance (start, value (TREE_OPERAND (t, 1)), TREE_TYPE (type)));
      }
    case ARRAY_REF:
      return subscript (t);
    case COMPONENT_REF:
      return field_of (evaluate (first), TREE_OPERAND (t, 1));

    case NOP_EXPR:
    case CONVERT_EXPR:
    case VIEW_CONVERT_EXPR:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
      return conversion (t);
    case BIT_CAST_EXPR:
      refuse ("it reads or writes memory as another type than it has");
    case NON_LVALUE_EXPR:
    case PAREN_EXPR:
    case UNARY_PLUS_EXPR:
    case ANNOTATE_EXPR:
    case CLEANUP_POINT_EXPR:
    case MUST_NOT_THROW_EXPR:
    case EH_SPEC_BLOCK:
    case EXPR_STMT:
      return evaluate (first);
    case C_MAYBE_CONST_EXPR:
    case COMPOUND_EXPR:
      evaluate (first);
      return evaluate (TREE_OPERAND (t, 1));
    case COMPOUND_LITERAL_EXPR:
      evaluate (first);
      return variable (COMPOUND_LITERAL_EXPR_DECL (t));
    case CONSTRUCTOR:
      {
        object result = make_object (type, ":t", ir::storage::temporary);
        initialize (result, t, type);
        return result;
      }
    case TARGET_EXPR:
      return temporary (t);
    case SAVE_EXPR:
      return saved (t);
    case MODIFY_EXPR:
    case INIT_EXPR:
      return assignment (t);
    case PREINCREMENT_EXPR:
    case PREDECREMENT_EXPR:
    case POSTINCREMENT_EXPR:
    case POSTDECREMENT_EXPR:
      return increment (t);
    case SPACESHIP_EXPR:
      return three_way (t);
    case COND_EXPR:
      return conditional (t);
    case CALL_EXPR:
    case AGGR_INIT_EXPR:
      return call (t);
    default:
      return { operation (t) };
    }
}

object
translator::conversion (tree t)
{
  tree type = TREE_TYPE (t);
  tree operand = TREE_OPERAND (t, 0);
  tree from = TREE_TYPE (operand);
  if (VOID_TYPE_P (type))
    {
      if (TREE_SIDE_EFFECTS (operand)
          || !DECL_P (tree_strip_any_location_wrapper (operand)))
        evaluate (operand);
      return {};
    }
  if (POINTER_TYPE_P (type) && integer_zerop (operand))
    return evaluate (build_int_cst (type, 0));
  if (!is_number (type) || TYPE_MAIN_VARIANT (type) == TYPE_MAIN_VARIANT (from))
    return evaluate (operand);
  if (TREE_CODE (t) == VIEW_CONVERT_EXPR
      && TREE_CODE (type) != TREE_CODE (from))
    refuse ("it reads or writes memory as another type than it has");
  return { ir::convert (type_of (type), value (operand)) };
}

object
translator::variable (tree decl)
{
  auto &objects = frames.back ().objects;
  if (auto found = objects.find (decl); found != objects.end ())
    return is_invisible_reference (decl) ? target_of (found->second)
                                         : found->second;
  /* A lambda's capture, or a structured binding.  */
  if (DECL_HAS_VALUE_EXPR_P (decl))
    return evaluate (DECL_VALUE_EXPR (decl));
  if (is_global_var (decl)
      || (DECL_CONTEXT (decl)
          && DECL_CONTEXT (decl) != frames.back ().function))
    return global_variable (decl);
  object made = make_object (TREE_TYPE (decl), variable_name (decl),
                             DECL_ARTIFICIAL (decl) ? ir::storage::temporary
                                                    : ir::storage::named);
  return frames.back ().objects[decl] = made;
}

object
translator::global_variable (tree decl)
{
  if (auto found = m_globals.find (decl); found != m_globals.end ())
    return found->second;
  tree type = TREE_TYPE (decl);
  if (is_empty_record (type))
    return {};
  std::string name = name_of (decl);
  bool is_constant = TYPE_READONLY (strip_array_types (type))
                     && DECL_INITIAL (decl)
                     && TREE_CONSTANT (DECL_INITIAL (decl));
  if (implicit && VAR_P (decl) && is_global_var (decl) && !is_constant
      && !is_from_library (decl) && !TREE_READONLY (decl))
    return implicit->global (decl);
  if (!TYPE_READONLY (strip_array_types (type))
      && TREE_CODE (type) != REFERENCE_TYPE)
    refuse_use_of (
        decl,
        "it uses the mutable "
            + std::string (is_global_var (decl) ? "global" : "variable") + " '"
            + name + "'; make it const, or pass it as a parameter",
        "uses the library's own state");

  tree initial = VAR_P (decl) ? DECL_INITIAL (decl) : NULL_TREE;
  if (initial && initial != error_mark_node && TREE_CONSTANT (initial))
    {
      if (POINTER_TYPE_P (type) || is_number (type))
        return evaluate (initial);
      if (expr data = constant_data (initial, type))
        {
          expr place = ir::table (name, data);
          return m_globals[decl] = { TREE_CODE (type) == ARRAY_TYPE
                                         ? ir::element (place, ir::number (0))
                                         : place };
        }
    }
  refuse_use_of (
      decl,
      "the value of '" + name
          + "' is not plain data that is known in this file; pass it as a "
            "parameter");
}

object
translator::temporary (tree t)
{
  tree slot = TARGET_EXPR_SLOT (t);
  if (frames.back ().objects.count (t))
    return frames.back ().objects[t];
  tree type = TREE_TYPE (slot);
  object made = make_object (type, ":t", ir::storage::temporary);
  frames.back ().objects[t] = frames.back ().objects[slot] = made;
  tree initial = TARGET_EXPR_INITIAL (t);
  /* Code with no value sets the slot itself.  */
  if (initial && VOID_TYPE_P (TREE_TYPE (initial)))
    evaluate (initial);
  else if (initial)
    initialize (made, initial, type);
  return made;
}

object
translator::saved (tree t)
{
  if (frames.back ().objects.count (t))
    return frames.back ().objects[t];
  tree type = TREE_TYPE (t);
  object result = evaluate (TREE_OPERAND (t, 0));
  if (type == sizetype)
    {
      /* A size must keep its factors in sight, to be divided later.  */
      ir::expr_map copies;
      ir::low_bytes (result.data, 8).any_atom ([&] (expr atom) {
        if (!copies.count (atom))
          copies[atom] = snapshot (atom);
        return false;
      });
      result.data = ir::substitute (result.data, copies);
    }
  else
    {
      object copy = make_object (type, ":t", ir::storage::temporary);
      store (copy, result, type);
      result = copy;
    }
  return frames.back ().objects[t] = result;
}

object
translator::assignment (tree t)
{
  tree left = TREE_OPERAND (t, 0);
  tree right = TREE_OPERAND (t, 1);
  tree type = is_invisible_reference (left) ? TREE_TYPE (TREE_TYPE (left))
                                            : TREE_TYPE (left);
  if (TREE_CLOBBER_P (right))
    return {};
  /* C++ copies a class with padding at its end as an array of bytes.  */
  if (TREE_CODE (left) == MEM_REF && TREE_CODE (right) == MEM_REF
      && TREE_CODE (type) == ARRAY_TYPE)
    {
      left = build_fold_indirect_ref (TREE_OPERAND (left, 0));
      right = build_fold_indirect_ref (TREE_OPERAND (right, 0));
      type = TREE_TYPE (left);
    }
  if (POINTER_TYPE_P (type) && TREE_CODE (left) == ARRAY_REF
      && !TREE_CONSTANT (TREE_OPERAND (left, 1)))
    refuse ("it sets an array of pointers by a variable subscript");
  if (TREE_CODE (t) == INIT_EXPR)
    {
      object to = evaluate (left);
      initialize (to, right, type);
      if (to.parts && to.parts->points_to_copy && VAR_P (left)
          && !DECL_ARTIFICIAL (left))
        refuse ("the reference '" + name_of (left)
                + "' may refer to different objects; make it a value");
      return to;
    }

  object from = evaluate (right);
  if (TREE_SIDE_EFFECTS (left))
    {
      object copy = make_object (type, ":t", ir::storage::temporary);
      store (copy, from, type);
      from = copy;
    }
  object to = evaluate (left);
  /* The assignment's result is read back from the place.  If the store may
     change the place's own subscript, save that subscript first.  */
  if (to.data && ir::is_place (to.data) && !to.data.is (op::variable)
      && ir::contains (to.data, [&] (expr part) {
           return part.is (op::element)
                  && ir::mentions (part[1], ir::root_of (to.data));
         }))
    to.data = pin (to.data);
  store (to, from, type);
  return to;
}

object
translator::increment (tree t)
{
  tree_code code = TREE_CODE (t);
  tree type = TREE_TYPE (TREE_OPERAND (t, 0));
  bool adds = code == PREINCREMENT_EXPR || code == POSTINCREMENT_EXPR;
  object changed = evaluate (TREE_OPERAND (t, 0));
  object before = changed;
  if (code == POSTINCREMENT_EXPR || code == POSTDECREMENT_EXPR)
    {
      before = make_object (type, ":t", ir::storage::temporary);
      store (before, changed, type);
    }

  tree amount = TREE_OPERAND (t, 1);
  if (POINTER_TYPE_P (type))
    {
      expr bytes = ir::wide (value (fold_convert (sizetype, amount)));
      store (changed,
             pointer_to (advance (target_of (changed),
                                  adds ? bytes : ir::unary (op::negate, bytes),
                                  TREE_TYPE (type))),
             type);
    }
  else
    store (changed,
           { arithmetic (adds ? PLUS_EXPR : MINUS_EXPR, type,
                         ir::convert (type_of (type), changed.data),
                         value (amount)) },
           type);
  return before;
}

object
translator::conditional (tree t)
{
  tree type = TREE_TYPE (t);
  expr test = condition (TREE_OPERAND (t, 0));
  if (test.is (op::constant))
    return evaluate (TREE_OPERAND (t, test->value ? 1 : 2));

  object result = make_object (type, ":t", ir::storage::temporary);
  ir::statements arms[2];
  bool is_pure = is_number (type);
  for (int i = 0; i < 2; i++)
    {
      arms[i] = collect ([&] {
        tree arm = TREE_OPERAND (t, i + 1);
        object given = evaluate (arm);
        if (arm && TREE_TYPE (arm) && !VOID_TYPE_P (TREE_TYPE (arm)))
          store (result, given, type);
      });
      is_pure
          = is_pure && arms[i].size () == 1 && arms[i][0].target == result.data;
    }
  if (is_pure)
    return { ir::choose (test, arms[0][0].value, arms[1][0].value) };
  emit (ir::branch (test, std::move (arms[0]), std::move (arms[1])));
  return result;
}

}

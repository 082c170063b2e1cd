/* Translating operators.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/effects.h"
#include "kernels/polynomial.h"

#include "translation/translator.h"

namespace starpu_gcc::translation
{

namespace
{

const std::map<tree_code, op> &
binary_operators ()
{
  static const std::map<tree_code, op> all
      = { { PLUS_EXPR, op::add },
          { MINUS_EXPR, op::subtract },
          { MULT_EXPR, op::multiply },
          { RDIV_EXPR, op::divide },
          { TRUNC_DIV_EXPR, op::divide },
          { EXACT_DIV_EXPR, op::divide },
          { TRUNC_MOD_EXPR, op::remainder },
          { LSHIFT_EXPR, op::shift_left },
          { RSHIFT_EXPR, op::shift_right },
          { BIT_AND_EXPR, op::bit_and },
          { BIT_IOR_EXPR, op::bit_or },
          { BIT_XOR_EXPR, op::bit_xor },
          { MIN_EXPR, op::minimum },
          { MAX_EXPR, op::maximum } };
  return all;
}

/* What users call the construct that a tree of CODE is.  */
std::string
construct_name (tree_code code)
{
  std::string name = get_tree_code_name (code);
  if (name.rfind ("omp_", 0) == 0 || name.rfind ("oacc_", 0) == 0)
    return "an OpenMP or OpenACC directive; use '#pragma starpu parallel'";
  switch (code)
    {
    case ASM_EXPR:
      return "inline assembly";
    case THROW_EXPR:
    case TRY_BLOCK:
      return "exceptions";
    case CLEANUP_STMT:
    case TRY_FINALLY_EXPR:
      return "an object that needs cleaning up";
    case CASE_LABEL_EXPR:
      return "a 'case' label inside another statement";
    case OBJ_TYPE_REF:
      return "a virtual function";
    default:
      return "a construct that devices have no form of (" + name + ")";
    }
}

/* Whether A and B are the same, and their last subscripts; all null if they
   are in different objects.  */
struct relative_places
{
  expr same_base;
  expr left;
  expr right;
};

relative_places
relate (expr a, expr b)
{
  if (a->type->is_handle () && b->type->is_handle ())
    {
      if (a.is (op::constant) || b.is (op::constant))
        return relative_places{
          ir::negation (ir::truth (a.is (op::constant) ? b : a)), {}, {}
        };
      return relative_places{ ir::equal (a, b), {}, {} };
    }
  if (!a.is (op::element) && !a.is (op::member))
    return { a == b ? ir::truth_value (true) : expr (), {}, {} };
  if (a->code != b->code || a->value != b->value)
    return {};
  relative_places result = relate (a[0], b[0]);
  if (result.left)
    result = {
      ir::both (result.same_base, ir::equal (result.left, result.right)), {}, {}
    };
  if (result.same_base && a.is (op::element))
    result = { result.same_base, a[1], b[1] };
  return result;
}

}

/* The values of both operands of T, as if the first were read first.  */
std::pair<expr, expr>
translator::operands_of (tree t)
{
  expr left = value (TREE_OPERAND (t, 0));
  expr right;
  ir::statements between
      = collect ([&] { right = value (TREE_OPERAND (t, 1)); });
  if (!between.empty () && ir::effects (between).changes (left))
    left = snapshot (left);
  ir::append (code, std::move (between));
  return { left, right };
}

expr
translator::arithmetic (tree_code code, tree type, expr left, expr right)
{
  ir::type_ref result = type_of (type);
  op operation = binary_operators ().at (code);
  if (result->is_real () && operation >= op::minimum)
    return ir::call (result, code == MIN_EXPR ? "fmin" : "fmax",
                     { left, right });
  if (code == EXACT_DIV_EXPR && right.is (op::constant) && right->value > 0)
    {
      ir::polynomial rest = ir::low_bytes (left, 8);
      expr quotient = rest.divide (ir::polynomial (right->value)).value ();
      if (rest.terms ().empty ())
        return ir::convert (result, quotient);
    }

  /* In the IR, signed arithmetic does not overflow.  */
  ir::type_ref working = result;
  if (result->is_integer () && result->is_signed
      && (operation == op::shift_left
              ? !ir::is_place (left) || flag_wrapv
              : operation <= op::multiply && flag_wrapv))
    working = ir::integer_of (result->size, false);
  if (operation != op::shift_left && operation != op::shift_right)
    right = ir::convert (working, right);
  return ir::convert (
      result, ir::binary (operation, ir::convert (working, left), right));
}

expr
translator::comparison (tree_code code, expr left, expr right)
{
  right = ir::convert (left->type, right);
  switch (code)
    {
    case LT_EXPR:
      return ir::less (left, right);
    case LE_EXPR:
      return ir::binary (op::less_equal, left, right);
    case GT_EXPR:
    case GE_EXPR:
      return comparison (swap_tree_comparison (code), right, left);
    case EQ_EXPR:
      return ir::equal (left, right);
    case LTGT_EXPR:
      return ir::either (ir::less (left, right), ir::less (right, left));
    case ORDERED_EXPR:
      return ir::both (ir::equal (left, left), ir::equal (right, right));
    default:
      {
        static const std::map<tree_code, tree_code> opposites
            = { { NE_EXPR, EQ_EXPR },
                { UNLT_EXPR, GE_EXPR },
                { UNLE_EXPR, GT_EXPR },
                { UNGT_EXPR, LE_EXPR },
                { UNGE_EXPR, LT_EXPR },
                { UNEQ_EXPR, LTGT_EXPR },
                { UNORDERED_EXPR, ORDERED_EXPR } };
        return ir::negation (comparison (opposites.at (code), left, right));
      }
    }
}

expr
translator::short_circuit (tree t)
{
  tree_code code = TREE_CODE (t);
  bool is_and = code == TRUTH_ANDIF_EXPR || code == TRUTH_AND_EXPR;
  expr left = condition (TREE_OPERAND (t, 0));
  bool is_lazy = code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR;
  if (is_lazy && ir::is_constant (left, !is_and))
    return left;
  expr right;
  ir::statements needed
      = collect ([&] { right = condition (TREE_OPERAND (t, 1)); });
  if (!needed.empty ())
    {
      expr result = ir::variable (":t", ir::int32 (), ir::storage::temporary);
      if (is_lazy)
        {
          needed.push_back (ir::assign (result, right, m_where));
          ir::statements decided
              = { ir::assign (result, ir::truth_value (!is_and), m_where) };
          emit (is_and ? ir::branch (left, needed, decided)
                       : ir::branch (left, decided, needed));
          return ir::truth (result);
        }
      left = ir::truth (snapshot (left));
      ir::append (this->code, needed);
    }
  if (code == TRUTH_XOR_EXPR)
    return ir::binary (op::not_equal, left, right);
  return is_and ? ir::both (left, right) : ir::either (left, right);
}

/* For a comparison of pointers, or their difference.  */
expr
translator::compare_pointers (tree t)
{
  object a = pointee (TREE_OPERAND (t, 0));
  if (a.data && TREE_SIDE_EFFECTS (TREE_OPERAND (t, 1)))
    a.data = pin (a.data);
  return compare_places (TREE_CODE (t), a, pointee (TREE_OPERAND (t, 1)));
}

/* The same for pointers to A and B.  */
expr
translator::compare_places (tree_code code, const object &a, const object &b)
{
  bool is_equality = code == EQ_EXPR || code == NE_EXPR;
  auto answer = [=] (expr same) {
    return code == EQ_EXPR ? same : ir::negation (same);
  };

  for (auto [one, other] : { std::pair (a.data, b.data), { b.data, a.data } })
    if (is_equality && one && ir::is_in_buffer (one)
        && ir::root_of (one).is (op::constant))
      return answer (other && ir::is_in_buffer (other)
                         ? ir::negation (ir::truth (ir::root_of (other)))
                         : ir::truth_value (false));
  relative_places places
      = a.data && b.data ? relate (a.data, b.data) : relative_places ();
  if (is_equality && !places.left)
    return answer (places.same_base ? places.same_base
                                    : ir::truth_value (
                                        !a.data && !b.data && a.parts == b.parts
                                        && a.function == b.function));
  if (!places.left)
    refuse ("it compares or subtracts pointers that are not into one array");

  /* Only the starts of different buffers compare as they do on the host.  */
  expr start = ir::number (0);
  expr at_starts = ir::both (ir::equal (places.left, start),
                             ir::equal (places.right, start));
  emit ({ ir::action::same_buffer,
          {},
          {},
          is_equality ? ir::either (places.same_base, at_starts)
                      : places.same_base });
  if (is_equality)
    return answer (
        ir::both (places.same_base, ir::equal (places.left, places.right)));
  if (code == POINTER_DIFF_EXPR)
    return (places.left - places.right)
           * ir::number (static_cast<int64_t> (a.data->type->size));
  return comparison (code, places.left, places.right);
}

/* For `<=>' on numbers or pointers, which gives one of the constants that its
   type has as members.  */
object
translator::three_way (tree t)
{
  tree type = TREE_TYPE (t);
  auto once = [] (tree operand) {
    return build1 (SAVE_EXPR, TREE_TYPE (operand), operand);
  };
  tree left = once (TREE_OPERAND (t, 0));
  tree right = once (TREE_OPERAND (t, 1));
  auto constant = [&] (const char *name) {
    for (tree each = TYPE_FIELDS (type); each; each = DECL_CHAIN (each))
      if (VAR_P (each) && has_name (each, name))
        return each;
    refuse ("it uses '<=>'; use '<' and '=='");
  };
  auto choose = [&] (tree_code order, const char *name, tree otherwise) {
    return build3 (COND_EXPR, type,
                   build2 (order, boolean_type_node, left, right),
                   constant (name), otherwise);
  };
  tree result = constant ("greater");
  if (SCALAR_FLOAT_TYPE_P (TREE_TYPE (left)))
    result = choose (GT_EXPR, "greater", constant ("unordered"));
  return evaluate (
      choose (LT_EXPR, "less", choose (EQ_EXPR, "equivalent", result)));
}

/* GCC folds comparisons of neighbouring fields into one of a word.  */
expr
translator::packed_fields (tree t)
{
  tree whole = TREE_OPERAND (t, 0);
  if (TREE_CODE (TREE_TYPE (whole)) != RECORD_TYPE || BYTES_BIG_ENDIAN)
    refuse ("it uses " + construct_name (TREE_CODE (t)));
  HOST_WIDE_INT size = tree_to_shwi (TREE_OPERAND (t, 1));
  HOST_WIDE_INT start = tree_to_shwi (TREE_OPERAND (t, 2));
  ir::type_ref word = ir::integer_of (8, false);
  expr result = ir::constant (word, 0);
  std::function<void (const object &, tree, HOST_WIDE_INT)> add_fields =
      [&] (const object &record, tree type, HOST_WIDE_INT offset) {
        for (tree field : data_fields (type))
          {
            HOST_WIDE_INT at = offset + int_bit_position (field) - start;
            if (!DECL_SIZE (field) || at >= size
                || at + tree_to_shwi (DECL_SIZE (field)) <= 0)
              continue;
            object part = field_of (record, field);
            if (TREE_CODE (TREE_TYPE (field)) == RECORD_TYPE)
              add_fields (part, TREE_TYPE (field), at + start);
            else if (!INTEGRAL_TYPE_P (TREE_TYPE (field)) || at < 0)
              refuse ("it uses " + construct_name (TREE_CODE (t)));
            else
              result = ir::binary (
                  op::bit_or, result,
                  ir::binary (
                      op::shift_left,
                      ir::convert (
                          word, ir::convert (ir::integer_of (
                                                 part.data->type->size, false),
                                             part.data)),
                      ir::number (at)));
          }
      };
  add_fields (evaluate (whole), TREE_TYPE (whole), 0);
  return ir::convert (type_of (TREE_TYPE (t)), result);
}

expr
translator::operation (tree t)
{
  tree_code code = TREE_CODE (t);
  tree type = TREE_TYPE (t);
  if (binary_operators ().count (code))
    {
      auto [left, right] = operands_of (t);
      return arithmetic (code, type, left, right);
    }
  if (COMPARISON_CLASS_P (t) || code == POINTER_DIFF_EXPR)
    {
      if (POINTER_TYPE_P (TREE_TYPE (TREE_OPERAND (t, 0))))
        return compare_pointers (t);
      auto [left, right] = operands_of (t);
      return comparison (code, left, right);
    }

  switch (code)
    {
    case TRUTH_ANDIF_EXPR:
    case TRUTH_ORIF_EXPR:
    case TRUTH_AND_EXPR:
    case TRUTH_OR_EXPR:
    case TRUTH_XOR_EXPR:
      return short_circuit (t);
    case TRUTH_NOT_EXPR:
      return ir::negation (condition (TREE_OPERAND (t, 0)));
    case NEGATE_EXPR:
      if (expr operand = value (TREE_OPERAND (t, 0));
          INTEGRAL_TYPE_P (type) && flag_wrapv)
        return arithmetic (MINUS_EXPR, type, ir::constant (operand->type, 0),
                           operand);
      else
        return ir::unary (op::negate, operand);
    case BIT_NOT_EXPR:
      if (TREE_CODE (type) == BOOLEAN_TYPE)
        return ir::negation (condition (TREE_OPERAND (t, 0)));
      return ir::unary (op::complement, value (TREE_OPERAND (t, 0)));
    case ABS_EXPR:
    case ABSU_EXPR:
      return math_call (SCALAR_FLOAT_TYPE_P (type) ? "fabs" : "abs",
                        { TREE_OPERAND (t, 0) }, type);
    case LROTATE_EXPR:
    case RROTATE_EXPR:
      {
        auto [bits, count] = operands_of (t);
        ir::type_ref word = ir::integer_of (bits->type->size, false);
        bits = snapshot (ir::convert (word, bits));
        count = ir::convert (ir::int32 (), count);
        expr mask = ir::constant (ir::int32 (),
                                  static_cast<int64_t> (8 * word->size - 1));
        expr back
            = ir::binary (op::bit_and, ir::unary (op::negate, count), mask);
        count = ir::binary (op::bit_and, count, mask);
        if (code == RROTATE_EXPR)
          std::swap (count, back);
        return ir::binary (op::bit_or, ir::binary (op::shift_left, bits, count),
                           ir::binary (op::shift_right, bits, back));
      }
    case REALPART_EXPR:
    case IMAGPART_EXPR:
      return sine_or_cosine (t);
    case BIT_FIELD_REF:
      return packed_fields (t);
    default:
      if (type && (TREE_CODE (type) == COMPLEX_TYPE || VECTOR_TYPE_P (type)))
        type_of (type);
      refuse ("it uses " + construct_name (code));
    }
}

}

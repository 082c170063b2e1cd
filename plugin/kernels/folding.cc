/* The operators, and what they fold.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/nodes.h"

#include <optional>

namespace starpu_gcc::ir
{

namespace
{

bool
is_integer_constant (expr e)
{
  return e.is (op::constant) && e->type->is_integer ();
}

/* CODE on two integer constants, unless C leaves that undefined.  */
std::optional<uint64_t>
evaluate (op code, expr left, expr right)
{
  bool is_signed = left->type->is_signed;
  uint64_t a = left->value;
  uint64_t b = right->value;
  bool below = is_signed ? left->value < right->value : a < b;
  switch (code)
    {
    case op::add:
      return a + b;
    case op::subtract:
      return a - b;
    case op::multiply:
      return a * b;
    case op::divide:
    case op::remainder:
      if (right->value <= 0)
        return {};
      if (code == op::divide)
        return is_signed ? left->value / right->value : a / b;
      return is_signed ? left->value % right->value : a % b;
    case op::shift_left:
    case op::shift_right:
      if (b >= 8 * left->type->size)
        return {};
      if (code == op::shift_left)
        return a << b;
      return is_signed ? left->value >> b : a >> b;
    case op::bit_and:
      return a & b;
    case op::bit_or:
      return a | b;
    case op::bit_xor:
      return a ^ b;
    case op::minimum:
      return below ? a : b;
    case op::maximum:
      return below ? b : a;
    case op::less:
      return below;
    case op::less_equal:
      return below || a == b;
    case op::equal:
      return a == b;
    case op::not_equal:
      return a != b;
    default:
      return {};
    }
}

/* LEFT + AMOUNT, with one constant at most.  */
expr
add_constant (expr left, uint64_t amount)
{
  type_ref type = left->type;
  if ((left.is (op::add) || left.is (op::subtract))
      && left[1].is (op::constant))
    {
      uint64_t inner = left[1]->value;
      uint64_t total = left.is (op::add) ? amount + inner : amount - inner;
      /* A signed sum must not overflow where the two steps did not.  */
      if (!type->is_signed
          || constant (type, total)->value == static_cast<int64_t> (total))
        return add_constant (left[0], total);
    }
  int64_t value = constant (integer_of (type->size, true), amount)->value;
  if (value == 0)
    return left;
  if (value < 0 && value > INT16_MIN)
    return intern ({ op::subtract, type, { left, constant (type, -value) } });
  return intern ({ op::add, type, { left, constant (type, value) } });
}

/* The simpler form of CODE on operands that are not reals, or null.  */
expr
simplify (op code, expr left, expr right)
{
  bool right_is_constant = is_integer_constant (right);
  switch (code)
    {
    case op::add:
      if (left.is (op::constant))
        return add_constant (right, left->value);
      return right_is_constant ? add_constant (left, right->value) : expr ();
    case op::subtract:
      if (left == right)
        return constant (left->type, 0);
      return right_is_constant && right->value != INT64_MIN
                     && right->value != INT32_MIN
                 ? add_constant (left, -right->value)
                 : expr ();
    case op::multiply:
      if (is_constant (left, 1) || is_constant (right, 0))
        return right;
      return is_constant (right, 1) || is_constant (left, 0) ? left : expr ();
    case op::divide:
      return is_constant (right, 1) ? left : expr ();
    case op::remainder:
      return is_constant (right, 1) ? constant (left->type, 0) : expr ();
    case op::minimum:
    case op::maximum:
      return left == right ? left : expr ();
    case op::less:
    case op::not_equal:
      if (code == op::not_equal && is_constant (right, 0))
        {
          expr inner = left;
          while (inner.is (op::convert) && inner[0]->type->is_integer ())
            inner = inner[0];
          if (is_condition (inner))
            return inner;
        }
      return left == right ? truth_value (false) : expr ();
    case op::less_equal:
    case op::equal:
      return left == right ? truth_value (true) : expr ();
    case op::logical_and:
    case op::logical_or:
      {
        int neutral = code == op::logical_and;
        if (is_constant (left, neutral) || is_constant (right, !neutral))
          return right;
        return is_constant (right, neutral) || is_constant (left, !neutral)
                       || left == right
                   ? left
                   : expr ();
      }
    default:
      return {};
    }
}

}

expr
convert (type_ref type, expr value)
{
  type_ref from = value->type;
  if (from == type)
    return value;
  if (type->is_integer () && from->is_integer ())
    {
      if (value.is (op::constant))
        return constant (type, value->value);
      if (value.is (op::convert) && value[0]->type->is_integer ()
          && (holds_all (from, value[0]->type) || type->size <= from->size))
        return convert (type, value[0]);
    }
  if (type->is_real () && value.is (op::constant))
    {
      if (from->is_real ())
        return real_constant (type, real_value (value));
      /* A double holds any integer of up to 32 bits exactly, so the value is
         rounded only once.  */
      if (from->size <= 4)
        return constant (type, value->value);
    }
  return intern ({ op::convert, type, { value } });
}

expr
unary (op code, expr value)
{
  if (code == op::logical_not)
    return negation (value);
  if (is_integer_constant (value))
    return constant (value->type, ~static_cast<uint64_t> (value->value)
                                      + (code == op::negate));
  if (value.is (op::constant))
    return real_constant (value->type, -real_value (value));
  return value.is (code) ? value[0] : intern ({ code, value->type, { value } });
}

expr
binary (op code, expr left, expr right)
{
  type_ref type = left->type;
  if (code >= op::less)
    type = type->kind == category::vector
               ? vector_of (integer_of (type->element->size, true), type->count)
               : int32 ();
  if (is_integer_constant (left) && is_integer_constant (right))
    if (std::optional<uint64_t> value = evaluate (code, left, right))
      return constant (type, static_cast<int64_t> (*value));
  if (left->type->is_integer () || left->type->is_handle ())
    if (expr simpler = simplify (code, left, right))
      return simpler;
  return intern ({ code, type, { left, right } });
}

expr
choose (expr condition, expr if_true, expr if_false)
{
  if (condition.is (op::constant) || if_true == if_false)
    return is_constant (condition, 0) ? if_false : if_true;
  if (is_constant (if_true, 1) && is_constant (if_false, 0))
    return convert (if_true->type, condition);
  return intern (
      { op::select, if_true->type, { condition, if_true, if_false } });
}

expr
negation (expr condition)
{
  switch (op code = condition->code)
    {
    case op::constant:
      return truth_value (condition->value == 0);
    case op::logical_not:
      return condition[0];
    case op::equal:
    case op::not_equal:
      return binary (code == op::equal ? op::not_equal : op::equal,
                     condition[0], condition[1]);
    case op::less:
    case op::less_equal:
      /* A comparison of reals cannot be reversed, because both forms are false
         for a NaN.  */
      if (condition[0]->type->is_real ())
        break;
      return binary (code == op::less ? op::less_equal : op::less, condition[1],
                     condition[0]);
    default:
      break;
    }
  return intern ({ op::logical_not, int32 (), { condition } });
}

expr
truth (expr value)
{
  return binary (op::not_equal, value, constant (value->type, 0));
}

expr
truth_value (bool value)
{
  return constant (int32 (), value);
}

expr
operator+ (expr left, expr right)
{
  return binary (op::add, left, right);
}

expr
operator- (expr left, expr right)
{
  return binary (op::subtract, left, right);
}

expr
operator* (expr left, expr right)
{
  return binary (op::multiply, left, right);
}

expr
operator/ (expr left, expr right)
{
  return binary (op::divide, left, right);
}

expr
operator% (expr left, expr right)
{
  return binary (op::remainder, left, right);
}

expr
less (expr left, expr right)
{
  return binary (op::less, left, right);
}

expr
equal (expr left, expr right)
{
  return binary (op::equal, left, right);
}

expr
both (expr left, expr right)
{
  return binary (op::logical_and, left, right);
}

expr
either (expr left, expr right)
{
  return binary (op::logical_or, left, right);
}

expr
smaller (expr left, expr right)
{
  return binary (op::minimum, left, right);
}

expr
larger (expr left, expr right)
{
  return binary (op::maximum, left, right);
}

expr
is_nan (expr value)
{
  return binary (op::not_equal, value, value);
}

expr
has_minus_sign (expr value)
{
  type_ref type = value->type;
  return less (call (type, "copysign", { constant (type, 1), value }),
               constant (type, 0));
}

expr
divide_up (expr dividend, expr divisor)
{
  return (dividend + (divisor - constant (divisor->type, 1))) / divisor;
}

}

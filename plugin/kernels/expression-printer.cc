/* The text of types and expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/expression-printer.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <tuple>

namespace starpu_gcc::ir
{

namespace
{

enum
{
  conditional_level,
  /* Compilers warn unless mixed operators of these kinds have parentheses, so
     each kind shares one level.  */
  logical_level,
  bitwise_level,
  comparison_level,
  additive_level,
  multiplicative_level,
  prefix_level,
  postfix_level
};

struct spelling
{
  const char *symbol;
  int precedence;
};

const std::map<op, spelling> &
spellings ()
{
  static const std::map<op, spelling> all = {
    { op::add, { "+", additive_level } },
    { op::subtract, { "-", additive_level } },
    { op::multiply, { "*", multiplicative_level } },
    { op::divide, { "/", multiplicative_level } },
    { op::remainder, { "%", multiplicative_level } },
    { op::shift_left, { "<<", bitwise_level } },
    { op::shift_right, { ">>", bitwise_level } },
    { op::bit_and, { "&", bitwise_level } },
    { op::bit_or, { "|", bitwise_level } },
    { op::bit_xor, { "^", bitwise_level } },
    { op::less, { "<", comparison_level } },
    { op::less_equal, { "<=", comparison_level } },
    { op::equal, { "==", comparison_level } },
    { op::not_equal, { "!=", comparison_level } },
    { op::logical_and, { "&&", logical_level } },
    { op::logical_or, { "||", logical_level } },
  };
  return all;
}

/* The shortest literal that reads back as the real constant E.  */
std::string
real_literal (expr e)
{
  double value = real_value (e);
  bool single = e->type->size == sizeof (float);
  if (!std::isfinite (value))
    return std::string (std::signbit (value) ? "-" : "")
           + (single ? "" : "(double) ")
           + (std::isnan (value) ? "NAN" : "INFINITY");
  char digits[32];
  for (int precision = 6;; precision++)
    {
      snprintf (digits, sizeof digits, "%.*g", precision, value);
      if ((single ? strtof (digits, nullptr) : strtod (digits, nullptr))
          == value)
        break;
    }
  std::string text = digits;
  if (text.find_first_of (".e") == std::string::npos)
    text += ".0";
  return single ? text + "f" : text;
}

std::string
integer_literal (expr e)
{
  type_ref type = e->type;
  std::string suffix = type->size == 8 ? "L" : "";

  if (!type->is_signed && type->size >= 4)
    return std::to_string (static_cast<uint64_t> (e->value)) + "U" + suffix;
  /* The literal for the most negative value would have a wider type, so write
     it as a difference.  */
  if (e->value == (type->size == 8 ? INT64_MIN : INT32_MIN))
    return "(" + std::to_string (e->value + 1) + suffix + " - 1)";
  return std::to_string (e->value) + suffix;
}

std::string
integer_name (size_t size)
{
  return size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long";
}

bool
is_widening (expr e)
{
  return e.is (op::convert) && e->type->is_integer ()
         && e[0]->type->is_integer () && holds_all (e->type, e[0]->type);
}

/* E as an int, if it is a constant that reads the same so.  */
expr
plain (expr e)
{
  return e.is (op::constant) && e->type->is_integer ()
                 && e->value > (e->type->is_signed ? INT32_MIN : -1)
                 && e->value <= INT32_MAX
             ? constant (int32 (), e->value)
             : e;
}

}

std::string
expression_printer::text (expr e) const
{
  return print (e).text;
}

std::string
expression_printer::value_text (expr e) const
{
  return text (is_widening (e) ? e[0] : plain (e));
}

std::string
expression_printer::packed_name (type_ref type) const
{
  /* Longer vectors are for CPUs, which take them from any address.  */
  return (type->count > 4 ? "_loose_" : "") + type_name (type);
}

std::string
expression_printer::packed_text (expr e) const
{
  expr root = root_of (e);
  std::string space = root->type->is_handle () ? m_language.global
                      : root->where == storage::shared
                          ? m_language.shared_pointer
                      : root->where == storage::table ? m_language.constant
                                                      : "";
  return "*(" + space + packed_name (e->type) + " *) &" + text (e[0]);
}

std::string
expression_printer::assignment (expr place, expr value) const
{
  if (value->code >= op::add && value->code <= op::bit_xor && value[0] == place
      && place->type->size >= 4 && !is_packed (place))
    return text (place) + " " + spellings ().at (value->code).symbol + "= "
           + text (plain (value[1]));
  return text (place) + " = " + text (value);
}

std::string
expression_printer::type_name (type_ref type) const
{
  if (type->is_real ())
    return type->size == sizeof (float) ? "float" : "double";
  if (type->kind == category::vector)
    {
      type_ref lane = type->element;
      return (lane->is_signed ? "" : "u")
             + (lane->is_real () ? type_name (lane) : integer_name (lane->size))
             + std::to_string (type->count);
    }
  if (type->is_handle ())
    return m_language.global + type_name (type->element) + " *";
  if (type->kind == category::record)
    return "struct " + record_names.at (type);
  std::string sign = !type->is_signed  ? "unsigned "
                     : type->size == 1 ? "signed "
                                       : "";
  return sign + integer_name (type->size);
}

std::string
expression_printer::declaration (type_ref type, const std::string &name) const
{
  if (type->kind == category::array)
    return type_name (type->element) + " " + name + "["
           + std::to_string (std::max<size_t> (type->count, 1)) + "]";
  return type_name (type) + (type->is_handle () ? "" : " ") + name;
}

std::string
expression_printer::field_name (type_ref record, size_t index)
{
  std::string name = legal_name (record->fields[index].name);
  for (size_t i = 0; i < index; i++)
    if (legal_name (record->fields[i].name) == name)
      return name + "_field" + std::to_string (index);
  return name;
}

std::string
expression_printer::operand (expr e, int precedence) const
{
  phrase inner = print (e);
  return inner.precedence < precedence ? "(" + inner.text + ")" : inner.text;
}

/* The initializer E, with a part for each gap in a record.  */
std::string
expression_printer::parts (expr e) const
{
  std::string list;
  size_t end = 0;
  for (size_t i = 0; i < e->operands.size (); i++)
    {
      list += i == 0 ? "" : i % 8 ? ", " : ",\n    ";
      if (e->type->kind == category::record)
        {
          const field &each = e->type->fields[i];
          list += each.offset > end ? "{ 0 }, " : "";
          end = each.offset + each.type->size;
        }
      list += text (e[i]);
    }
  return e->type->kind == category::vector
             ? "((" + type_name (e->type) + ") (" + list + "))"
             : "{ " + list + " }";
}

expression_printer::phrase
expression_printer::print_conversion (expr e) const
{
  if (terse)
    return print (e[0]);
  if (e[0]->type->kind == category::vector)
    return { "convert_" + type_name (e->type) + " (" + text (e[0]) + ")",
             postfix_level };
  if (e->type->kind == category::vector)
    return { "(" + type_name (e->type) + ") (" + text (e[0]) + ")",
             prefix_level };
  std::string cast = "(" + type_name (e->type) + ") ";
  /* Out of range, a GPU would clamp what the host wraps around.  */
  if (e[0]->type->is_real () && e->type->is_integer () && e->type->size < 8
      && e->type != int32 ())
    cast += e->type->size < 4 ? "(int) " : "(long) ";
  return { cast + operand (e[0], prefix_level), prefix_level };
}

expression_printer::phrase
expression_printer::print_arithmetic (expr e) const
{
  auto [symbol, precedence] = spellings ().at (e->code);
  expr left = e[0];
  expr right = e[1];
  if (precedence == comparison_level && left->type->is_integer ())
    {
      auto narrow = [] (expr side) {
        return is_widening (side) ? side[0] : plain (side);
      };
      auto is_int = [] (expr side) { return holds_all (int32 (), side->type); };
      if (is_int (narrow (left)) && is_int (narrow (right)))
        std::tie (left, right) = std::pair (narrow (left), narrow (right));
    }
  bool shifts = e.is (op::shift_left) || e.is (op::shift_right);
  if (left->type->size >= 4 && !left.is (op::constant))
    right = plain (right);
  else if (left->type->size >= 4 && !shifts && !right.is (op::constant))
    left = plain (left);
  /* In an int, the product of two unsigned shorts may overflow.  */
  if (e.is (op::multiply) && e->type == integer_of (2, false))
    left = convert (integer_of (4, false), left);

  int level = precedence;
  if (precedence <= bitwise_level)
    level = precedence == logical_level ? comparison_level : prefix_level;
  else if (precedence == comparison_level)
    level = additive_level;
  bool chains = precedence == logical_level && left.is (e->code);
  return { operand (left, chains ? precedence : level) + " " + symbol + " "
               + operand (right, std::max (level, precedence + 1)),
           precedence };
}

expression_printer::phrase
expression_printer::print (expr e) const
{
  phrase result{ "", prefix_level };
  switch (e->code)
    {
    case op::constant:
      if (e->type->is_handle ())
        return { terse ? "NULL" : "((" + type_name (e->type) + ") 0)",
                 postfix_level };
      return { e->type->is_real () ? real_literal (e)
                                   : integer_literal (terse ? plain (e) : e),
               prefix_level };
    case op::initializer:
      return { parts (e), postfix_level };
    case op::variable:
      return { names.count (e) ? names.at (e) : e->name, postfix_level };
    case op::element:
      return { text (e[0]) + "[" + value_text (e[1]) + "]", postfix_level };
    case op::member:
      if (is_packed (e))
        return { packed_text (e), prefix_level };
      return { text (e[0]) + "." + field_name (e[0]->type, e->value),
               postfix_level };
    case op::convert:
      return print_conversion (e);
    case op::select:
      return { operand (e[0], comparison_level) + " ? "
                   + operand (e[1], logical_level) + " : " + text (e[2]),
               conditional_level };
    case op::logical_not:
      return { "!" + operand (e[0], postfix_level), prefix_level };
    case op::negate:
    case op::complement:
      result.text
          = (e.is (op::negate) ? "-" : "~") + operand (e[0], postfix_level);
      break;
    case op::minimum:
    case op::maximum:
    case op::call:
      {
        if (e->name == "is_aligned")
          return { "((size_t) &" + text (e[0]) + " % "
                       + std::to_string (widest_access) + " == 0)",
                   postfix_level };
        std::vector<std::string> arguments;
        for (expr each : e->operands)
          arguments.push_back (
              text (each->type->size < 4 ? convert (int32 (), each) : each));
        std::string name = e.is (op::call)      ? e->name
                           : e.is (op::minimum) ? "min"
                                                : "max";
        result.text = m_language.call (name, e[0]->type, arguments);
        /* Devices differ in the types of these.  */
        if (e.is (op::call) && e->type->is_integer ()
            && name.rfind ("get_", 0) != 0)
          return { "(" + type_name (e->type) + ") " + result.text,
                   prefix_level };
        break;
      }
    default:
      result = print_arithmetic (e);
    }
  /* C promotes narrow integers to int, so convert the result back.  */
  if (e->type->is_integer () && e->type->size < 4 && !terse)
    result = { "(" + type_name (e->type) + ") (" + result.text + ")",
               prefix_level };
  return result;
}

}

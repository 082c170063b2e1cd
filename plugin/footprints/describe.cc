/* Values and regions in the user's terms.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "footprints/regions.h"

#include "trees.h"

namespace starpu_gcc::footprints
{

namespace
{

/* Past this, a value would tell the reader nothing.  */
constexpr size_t longest_text = 100;

std::string
describe_operand (atom_table &atoms, const formula &value)
{
  std::string text = describe_value (atoms, value);
  return value.terms ().size () > 1 || text.find (" * ") != std::string::npos
             ? "(" + text + ")"
             : text;
}

std::string
describe_atom (atom_table &atoms, symbol name)
{
  atom described = atoms[name];
  constexpr int deepest = 6;
  if (described.depth > deepest && described.code != op::load)
    return "...";
  auto infix = [&] (const char *sign) {
    return "(" + describe_operand (atoms, described.operands[0]) + " " + sign
           + " " + describe_operand (atoms, described.operands.back ()) + ")";
  };
  auto call = [&] (const char *function) {
    return function + (" (" + describe_value (atoms, described.operands[0]))
           + ", " + describe_value (atoms, described.operands[1]) + ")";
  };
  switch (described.code)
    {
    case op::load:
      {
        std::string text = described.name;
        formula at = atoms.flatten (described.operands[0]);
        /* An array's name has empty brackets.  */
        if (size_t brackets = text.rfind ("[]");
            brackets == text.size () - 2 && text.size () > 2)
          if (std::optional<formula> index
              = (at - formula::of (atoms.base (at)))
                    .exactly_divided (
                        std::max<int64_t> (atoms[atoms.root (at)].element_size,
                                           described.bits / 8));
              index && atoms[atoms.base (at)].name + "[]" == text)
            text.insert (brackets + 1, describe_value (atoms, *index));
        if (described.decl && has_name (described.decl, "_M_finish"))
          return text + ".end ()";
        if (described.decl && has_name (described.decl, "_M_end_of_storage"))
          return text + ".capacity_end ()";
        return text;
      }
    case op::group:
    case op::wrap:
    case op::provided:
    case op::natural:
      return describe_operand (atoms, described.operands[0]);
    case op::is_natural:
      return "(" + describe_value (atoms, described.operands[0]) + " >= 0)";
    case op::is_zero:
      return "(" + describe_value (atoms, described.operands[0]) + " == 0)";
    case op::is_below:
      return infix ("<");
    case op::both:
      return infix ("&&");
    case op::product:
      return infix ("*");
    case op::floor_quotient:
      /* The length of a vector.  */
      if (const atom &span = atoms[described.operands[0].as_symbol ()];
          span.code == op::group && span.operands[0].terms ().size () == 2)
        if (const atom &end = atoms[span.operands[0].newest_symbol ()];
            end.is_pointer
            && end.name == atoms[span.operands[0].terms ()[1].factors[0]].name)
          return end.name + ".size ()";
      [[fallthrough]];
    case op::quotient:
      return infix ("/");
    case op::remainder:
      return infix ("%");
    case op::bit_and:
      return infix ("&");
    case op::bit_or:
      return infix ("|");
    case op::bit_xor:
      return infix ("^");
    case op::shift_left:
      return infix ("<<");
    case op::shift_right:
      return infix (">>");
    case op::minimum:
      return call ("min");
    case op::maximum:
      return call ("max");
    case op::select:
      if (formula test = atoms.negation (described.operands[0]);
          test.as_symbol () && !described.operands[0].as_symbol ())
        return "(" + describe_value (atoms, test) + " ? "
               + describe_value (atoms, described.operands[2]) + " : "
               + describe_value (atoms, described.operands[1]) + ")";
      return "(" + describe_value (atoms, described.operands[0]) + " ? "
             + describe_value (atoms, described.operands[1]) + " : "
             + describe_value (atoms, described.operands[2]) + ")";
    default:
      return described.name;
    }
}

}

std::string
describe_value (atom_table &atoms, const formula &value)
{
  /* Older symbols first, as parameters are; what is added before what is taken
     away; and the constant last.  */
  std::vector<formula::term> terms (value.terms ().rbegin (),
                                    value.terms ().rend ());
  std::stable_sort (terms.begin (), terms.end (), [] (auto &a, auto &b) {
    return std::pair (!a.factors[0], a.coefficient < 0)
           < std::pair (!b.factors[0], b.coefficient < 0);
  });
  std::string text;
  for (const formula::term &each : terms)
    {
      if (text.size () > longest_text)
        return "...";
      text += text.empty ()          ? each.coefficient < 0 ? "-" : ""
              : each.coefficient < 0 ? " - "
                                     : " + ";
      std::string product = absu_hwi (each.coefficient) == 1 && each.factors[0]
                                ? ""
                                : std::to_string (absu_hwi (each.coefficient));
      for (auto factor = each.factors.rbegin (); factor != each.factors.rend ();
           ++factor)
        if (*factor)
          product += (product.empty () ? "" : " * ")
                     + describe_atom (atoms, *factor);
      text += product;
    }
  return text.empty () ? "0" : text;
}

namespace
{

std::string
describe_bytes (atom_table &atoms, const region &made)
{
  const std::string &name = made.name;
  switch (made.shape)
    {
    case STARPU_GCC_ANYWHERE:
      return made.parameter >= 0 ? "any of " + name
                                 : "all of memory, through " + name;
    case STARPU_GCC_HEAP_BLOCK:
      return "the block at " + name;
    case STARPU_GCC_C_STRING:
    case STARPU_GCC_TEXT:
      return "the string " + name;
    case STARPU_GCC_FILE:
    case STARPU_GCC_STREAM:
    case STARPU_GCC_STREAM_BASE:
      return "the stream " + name;
    case STARPU_GCC_HIDDEN_STATE:
      return made.address == STARPU_GCC_FILES       ? "the file system"
             : made.address == STARPU_GCC_RANDOM    ? "the state of rand"
             : made.address == STARPU_GCC_RANDOM_48 ? "the state of drand48"
             : made.address == STARPU_GCC_STATIC_RESULTS
                 ? "the C library's static results"
                 : "the file descriptor "
                       + describe_value (atoms,
                                         made.address - STARPU_GCC_STATE_COUNT);
    default:
      break;
    }

  symbol base = atoms.base (made.address);
  formula start = made.fallback && made.fallback->shape == STARPU_GCC_BYTES
                          && made.fallback->dimensions.empty ()
                      ? made.fallback->address
                      : formula::of (base);
  /* The whole of a member array begins at its own first element.  */
  if (made.fallback && start == formula::of (base) && name != atoms[base].name)
    start = made.address;
  formula offset = made.address - start;
  const atom &root = atoms[base];
  bool is_variable = root.code == op::global
                     && TREE_CODE (TREE_TYPE (root.decl)) != ARRAY_TYPE
                     && name == root.name;
  if (made.dimensions.empty () && made.loops.empty ()
      && made.width.as_constant ()
      && (is_variable || (name == made.origin->member && name.back () != ']')))
    return name;

  if (atoms[made.width.as_symbol ()].code == op::group
      && made.address.as_symbol () && root.is_pointer)
    return "any of " + name;
  if (root.is_reference && made.address.as_symbol ()
      && made.width == root.element_size && made.dimensions.empty ())
    return name;

  /* In elements, if everything is a whole number of them.  */
  int64_t element = made.origin->element_size;
  bool is_whole
      = offset.exactly_divided (element) && made.width.exactly_divided (element)
        && std::all_of (
            made.dimensions.begin (), made.dimensions.end (),
            [=] (auto &each) { return each.stride.exactly_divided (element); });
  auto count = [&] (const formula &bytes) {
    return describe_value (atoms,
                           is_whole ? *bytes.exactly_divided (element) : bytes);
  };
  std::string pointer = root.code == op::load && start == formula::of (base)
                            ? describe_atom (atoms, base)
                            : name;
  std::string text
      = !is_whole ? "bytes " + count (offset) + " to "
                        + count (offset + made.width - 1) + " of " + pointer
                  : pointer + "[" + count (offset)
                        + (made.width == element
                               ? ""
                               : " .. " + count (offset + made.width - element))
                        + "]";
  for (const region::dimension &each : made.dimensions)
    text += ", strided (" + describe_value (atoms, each.count) + ", "
            + count (each.stride) + ")";
  for (const region::enumeration &each : made.loops)
    text += ", for " + atoms[each.index].name + " from "
            + describe_value (atoms, each.first) + " to "
            + describe_value (atoms, each.last);
  return text;
}

}

std::string
describe_region (atom_table &atoms, const region &made)
{
  std::string text = describe_bytes (atoms, made);
  for (size_t at; (at = text.find ("this->")) != std::string::npos;)
    text.erase (at, strlen ("this->"));
  return text;
}

}

/* Telling a pragma's operands apart, without parsing them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/operands.h"

namespace starpu_gcc
{

namespace
{

/* The index of the `>' that matches a `<' at index OPEN of TOKENS, if they look
   like the brackets of template arguments; else OPEN.  */
size_t
template_arguments_end (const token_list &tokens, size_t open)
{
  if (!c_dialect_cxx () || tokens[open].type != CPP_LESS || open == 0
      || tokens[open - 1].type != CPP_NAME)
    return open;
  int angles = 0;
  size_t close = find_outside_brackets (tokens, [&] (size_t i) {
    cpp_ttype type = tokens[i].type;
    if (i < open)
      return false;
    angles += (type == CPP_LESS) - (type == CPP_GREATER)
              - 2 * (type == CPP_RSHIFT);
    return angles <= 0 || type == CPP_QUERY;
  });
  return angles == 0 ? close : open;
}

bool
is_word (const cpp_token &token)
{
  return token.type == CPP_NAME || token.type == CPP_NUMBER
         || token.type == CPP_STRING || token.type == CPP_CHAR;
}

}

int
nesting_change (const cpp_token &token)
{
  switch (token.type)
    {
    case CPP_OPEN_PAREN:
    case CPP_OPEN_SQUARE:
    case CPP_OPEN_BRACE:
      return 1;
    case CPP_CLOSE_PAREN:
    case CPP_CLOSE_SQUARE:
    case CPP_CLOSE_BRACE:
      return -1;
    default:
      return 0;
    }
}

token_list
part (const token_list &tokens, size_t begin, size_t end)
{
  return { tokens.begin () + static_cast<ptrdiff_t> (begin),
           tokens.begin () + static_cast<ptrdiff_t> (end) };
}

bool
is_well_formed (const token_list &tokens)
{
  int depth = 0;
  for (const cpp_token &token : tokens)
    {
      depth += nesting_change (token);
      if (depth < 0 || (depth == 0 && token.type == CPP_SEMICOLON))
        return false;
    }
  return depth == 0;
}

operand_list
split_at_commas (token_list tokens)
{
  operand_list operands;
  for (bool more = !tokens.empty (); more;)
    {
      size_t skipped = 0;
      size_t comma = find_outside_brackets (tokens, [&] (size_t i) {
        skipped = std::max (skipped, template_arguments_end (tokens, i));
        return i == skipped && tokens[i].type == CPP_COMMA;
      });
      operands.push_back (part (tokens, 0, comma));
      more = comma < tokens.size ();
      tokens = part (tokens, comma + more, tokens.size ());
    }
  return operands;
}

size_t
find_second_expression (const token_list &tokens, bool at_parentheses)
{
  bool in_template = false;
  return find_outside_brackets (tokens, [&] (size_t i) {
    in_template |= tokens[i].type == CPP_LESS && c_dialect_cxx ();
    if (i == 0 || in_template || is_name (tokens[i - 1], "sizeof"))
      return false;
    cpp_ttype before = tokens[i - 1].type;
    bool ends = is_word (tokens[i - 1]) || before == CPP_CLOSE_SQUARE
                || (at_parentheses && before == CPP_CLOSE_PAREN);
    bool opens = tokens[i].type == CPP_OPEN_PAREN
                 && (tokens[i].flags & PREV_WHITE)
                 && tokens[i + 1].type != CPP_CLOSE_PAREN;
    return ends && (is_word (tokens[i]) || (at_parentheses && opens));
  });
}

}

/* Telling a pragma's operands apart, without parsing them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_FRONTEND_OPERANDS_H
#define STARPU_GCC_FRONTEND_OPERANDS_H

#include "frontend/tokens.h"

namespace starpu_gcc
{

using operand_list = std::vector<token_list>;

/* 1 for an opening bracket, -1 for a closing one, and otherwise 0.  */
int nesting_change (const cpp_token &token);

/* The index of the first token of TOKENS outside brackets that MATCHES, given
   its index; or their count.  */
template <typename Predicate>
size_t
find_outside_brackets (const token_list &tokens, Predicate matches)
{
  int depth = 0;
  for (size_t i = 0; i < tokens.size (); i++)
    {
      if (depth == 0 && matches (i))
        return i;
      depth += nesting_change (tokens[i]);
    }
  return tokens.size ();
}

token_list part (const token_list &tokens, size_t begin, size_t end);

/* Whether TOKENS can go between parentheses and stay there.  */
bool is_well_formed (const token_list &tokens);

operand_list split_at_commas (token_list tokens);

/* Where a second expression starts in TOKENS, with only a space before it.
   Parentheses may be a cast's or a call's, and count only if AT_PARENTHESES. */
size_t find_second_expression (const token_list &tokens, bool at_parentheses);

}

#endif

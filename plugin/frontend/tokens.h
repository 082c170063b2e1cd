/* Reading a pragma's tokens, and putting others in its place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_TOKENS_H
#define STARPU_GCC_PLUGIN_FRONTEND_TOKENS_H

#include "gcc.h"

namespace starpu_gcc
{

using token_list = std::vector<cpp_token>;

/* A pragma, with its macros expanded.  */
struct pragma_text
{
  const char *name;
  location_t location;
  token_list operands;
};

/* The tokens that replace a pragma.  GCC exports no expression parser, so a
   pragma becomes ordinary code, and GCC parses its operands as part of that. */
class replacement
{
public:
  explicit replacement (location_t location) : m_location (location) {}

  /* Append CODE: names and single punctuators, with spaces between.  */
  replacement &code (const char *code);
  replacement &string (const std::string &text);
  replacement &tokens (const token_list &operand);

  /* End a statement: see end_action.  */
  replacement &end_statement ();

  const token_list &
  result () const
  {
    return m_tokens;
  }

private:
  cpp_token &add (cpp_ttype type);

  location_t m_location;
  token_list m_tokens;
};

/* Gives the tokens for a pragma; none if it is wrong or ignored.  */
using pragma_rewriter = token_list (*) (const pragma_text &pragma);

/* Have REWRITE deal with every `#pragma starpu' and its _Pragma form.  It may
   count on macros being expanded only in those called NAMES.  */
void intercept_pragmas (const char *plugin,
                        const std::vector<const char *> &names,
                        pragma_rewriter rewrite);

/* Whether TOKEN is the identifier NAME.  */
bool is_name (const cpp_token &token, const char *name);
const char *spelling (const cpp_token &token);

/* The value of TOKENS, if they are string literals.  */
std::optional<std::string> string_literal (const token_list &tokens);

/* Have -MD list FILE.  */
void add_dependency (const std::string &file);

}

#endif

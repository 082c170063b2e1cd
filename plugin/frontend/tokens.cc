/* Reading a pragma's tokens, and putting others in its place.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/tokens.h"

#include "compat.h"
#include "frontend/macros.h"
#include "frontend/markers.h"

#include "c-family/c-pragma.h"

namespace starpu_gcc
{

namespace
{

/* Two macros that expand to nothing.  Expanding the second lets us see the
   token after a pragma.  */
constexpr const char *empty_macro = "__starpu_gcc_empty";
constexpr const char *end_macro = "__starpu_gcc_end";

pragma_rewriter rewriter;
std::vector<const char *> pragma_names;
cpp_callbacks earlier_callbacks;
void (*other_pch_hook) ();

/* Replacements that await their place in the token stream.  */
std::vector<token_list> pending;

/* The location of the _Pragma operator that is being run, if one is.  */
location_t operator_location = UNKNOWN_LOCATION;

cpp_hashnode *
identifier (const std::string &name)
{
  return cpp_lookup (parse_in,
                     reinterpret_cast<const unsigned char *> (name.data ()),
                     name.size ());
}

/* The next token that is not padding.  */
cpp_token
next_token ()
{
  static location_t last_expansion;
  bool after_space = false;
  for (;;)
    {
      location_t location;
      cpp_token token = *cpp_get_token_with_location (parse_in, &location);
      if (token.type == CPP_PADDING)
        {
          after_space
              |= token.val.source && (token.val.source->flags & PREV_WHITE);
          continue;
        }
      /* In a directive, the space before a macro's name is dropped with it.  */
      location_t expansion = linemap_resolve_location (
          line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr);
      after_space |= expansion != location && expansion != last_expansion;
      last_expansion = expansion;

      token.src_loc = operator_location ? operator_location : location;
      if (after_space)
        token.flags |= PREV_WHITE;
      return token;
    }
}

const cpp_token &
peek_token (int &index)
{
  const cpp_token *token;
  do
    token = cpp_peek_token (parse_in, index++);
  while (token->type == CPP_PADDING);
  return *token;
}

/* Make TOKENS the next to be read, from index FIRST on.  */
void
push_tokens (const token_list &tokens, size_t first = 0)
{
  /* The parser and macro arguments point at them for an unknown time.  */
  static auto &kept = *new std::vector<std::unique_ptr<token_list>>;
  kept.push_back (std::make_unique<token_list> (tokens));
  _cpp_push_token_context (parse_in, nullptr, kept.back ()->data () + first,
                           tokens.size () - first);
}

location_t
pragma_location ()
{
  return operator_location ? operator_location : line_table->highest_location;
}

void
handle_pragma (const char *name)
{
  pragma_text pragma{ name, pragma_location (), {} };
  for (cpp_token token = next_token ();
       token.type != CPP_EOF && token.type != CPP_PRAGMA_EOL;
       token = next_token ())
    pragma.operands.push_back (token);

  token_list tokens = rewriter (pragma);
  if (tokens.empty ())
    return;
  pending.push_back (tokens);
  /* Tokens pushed now would be dropped with the rest of the directive.  So a
     line of one token is read next, and on_line swaps it for ours.  */
  if (!operator_location)
    cpp_push_buffer (
        parse_in, reinterpret_cast<unsigned char *> (xstrdup (";\n")), 1, true);
}

/* libcpp does not tell a handler which pragma it is called for.  */
template <size_t... INDEX>
void
register_handlers (std::index_sequence<INDEX...>)
{
  void (*handlers[]) (cpp_reader *)
      = { [] (cpp_reader *) { handle_pragma (pragma_names[INDEX]); }... };
  gcc_assert (pragma_names.size () <= sizeof...(INDEX));
  for (size_t i = 0; i < pragma_names.size (); i++)
    cpp_register_pragma (parse_in, "starpu", pragma_names[i], handlers[i],
                         true);
}

void
on_unknown_pragma (cpp_reader *reader, location_t location)
{
  if (!is_name (*cpp_get_token (reader), "starpu"))
    {
      _cpp_backup_tokens (reader, 1);
      if (earlier_callbacks.def_pragma)
        earlier_callbacks.def_pragma (reader, location);
      return;
    }
  location_t where = operator_location ? operator_location : location;
  cpp_token name = next_token ();
  rewriter ({ name.type == CPP_EOF ? "" : spelling (name), where, {} });
}

void
on_line (cpp_reader *reader, const cpp_token *first, int parsing_arguments)
{
  if (operator_location)
    return;
  if (!pending.empty ())
    {
      _cpp_pop_buffer (reader);
      *const_cast<cpp_token *> (first) = pending.back ().front ();
      push_tokens (pending.back (), 1);
      pending.pop_back ();
    }
  if (earlier_callbacks.line_change)
    earlier_callbacks.line_change (reader, first, parsing_arguments);
}

bool
is_our_pragma_string (const cpp_token &token)
{
  if (token.type != CPP_STRING)
    return false;
  const char *text = spelling (token) + 1;
  return strncmp (text + strspn (text, " \t"), "starpu", 6) == 0;
}

/* Run the _Pragma operator that follows if it is ours, and tell whether it
   was.  libcpp would drop the tokens that it gives.  */
bool
run_pragma_operator ()
{
  int index = 0;
  if (peek_token (index).type != CPP_OPEN_PAREN)
    return false;
  const cpp_token &operand = peek_token (index);
  if (operand.type != CPP_NAME && !is_our_pragma_string (operand))
    return false;

  /* A name may be a macro that gives the string.  */
  token_list operands = { next_token (), next_token (), next_token () };
  push_tokens (operands);
  if (!is_our_pragma_string (operands[1]))
    return false;

  size_t earlier = pending.size ();
  operator_location = linemap_resolve_location (
      line_table, operands[0].src_loc, LRK_MACRO_EXPANSION_POINT, nullptr);
  _cpp_do__Pragma (parse_in, operator_location);
  operator_location = UNKNOWN_LOCATION;
  if (pending.size () > earlier)
    {
      /* -Wmultistatement-macros objects to a guard from outside the macro that
         its body is in.  */
      if (cpp_token &first = pending.back ().front ();
          is_name (first, "switch"))
        first.src_loc = operands[0].src_loc;
      push_tokens (pending.back ());
      pending.pop_back ();
    }
  return true;
}

replacement &
add_end_marker (replacement &tokens)
{
  return tokens.code (statement_marker)
      .code ("(")
      .string (end_action)
      .code (") ;");
}

cpp_hashnode *
on_conditional_macro (cpp_reader *reader, const cpp_token *token)
{
  if (is_name (*token, "_Pragma"))
    {
      cpp_hashnode *builtin = token->val.node.node;
      return run_pragma_operator () ? identifier (empty_macro) : builtin;
    }
  if (!is_name (*token, end_macro))
    return earlier_callbacks.macro_to_expand
               ? earlier_callbacks.macro_to_expand (reader, token)
               : nullptr;

  /* One more statement would part an `else' from its `if', or a `while' from
     its `do'.  */
  replacement marker (token->src_loc);
  int index = 0;
  const cpp_token &next = peek_token (index);
  if (!is_name (next, "else") && !is_name (next, "while"))
    push_tokens (add_end_marker (marker).result ());
  return identifier (empty_macro);
}

/* Have on_conditional_macro decide what NAME expands to.  */
void
make_conditional (const char *name)
{
  identifier (name)->flags |= NODE_CONDITIONAL;
}

void
after_pch ()
{
  make_conditional ("_Pragma");
  if (other_pch_hook)
    other_pch_hook ();
}

void
on_pragma_registration (void *, void *)
{
  /* -fdirectives-only leaves pragmas to a second pass.  */
  const cpp_options *options = cpp_get_options (parse_in);
  if (options->directives_only && !options->preprocessed)
    return;

  register_handlers (std::make_index_sequence<20> ());
  cpp_callbacks *callbacks = cpp_get_callbacks (parse_in);
  earlier_callbacks = *callbacks;
  callbacks->line_change = on_line;
  callbacks->def_pragma = on_unknown_pragma;
  callbacks->macro_to_expand = on_conditional_macro;
  make_conditional ("_Pragma");
  other_pch_hook = lang_post_pch_load;
  lang_post_pch_load = after_pch;
}

}

cpp_token &
replacement::add (cpp_ttype type)
{
  cpp_token token = {};
  token.type = type;
  token.flags = PREV_WHITE;
  token.src_loc = m_location;
  return m_tokens.emplace_back (token);
}

replacement &
replacement::code (const char *code)
{
  static const std::map<char, cpp_ttype> punctuators = {
    { '(', CPP_OPEN_PAREN }, { ')', CPP_CLOSE_PAREN }, { ',', CPP_COMMA },
    { ';', CPP_SEMICOLON },  { ':', CPP_COLON },       { '*', CPP_MULT },
    { '&', CPP_AND },        { '<', CPP_LESS },        { '>', CPP_GREATER }
  };
  while (*code)
    {
      std::string word (code, strcspn (code, " "));
      code += word.size () + (code[word.size ()] == ' ');
      if (word == "0")
        add (CPP_NUMBER).val.str
            = { 1, reinterpret_cast<const unsigned char *> ("0") };
      else if (word == "&&")
        add (CPP_AND_AND);
      else if (ISIDST (word[0]))
        {
          cpp_token &token = add (CPP_NAME);
          token.flags |= NO_EXPAND;
          token.val.node.node = token.val.node.spelling = identifier (word);
        }
      else
        add (punctuators.at (word[0]));
    }
  return *this;
}

replacement &
replacement::string (const std::string &text)
{
  std::string quoted = '"' + text + '"';
  add (CPP_STRING).val.str
      = { static_cast<unsigned> (quoted.size ()),
          reinterpret_cast<unsigned char *> (xstrdup (quoted.c_str ())) };
  return *this;
}

replacement &
replacement::tokens (const token_list &operand)
{
  m_tokens.insert (m_tokens.end (), operand.begin (), operand.end ());
  return *this;
}

replacement &
replacement::end_statement ()
{
  code (";");
  if (cpp_get_options (parse_in)->preprocessed)
    return add_end_marker (*this);
  make_conditional (end_macro);
  code (end_macro);
  m_tokens.back ().flags &= ~NO_EXPAND;
  return *this;
}

void
intercept_pragmas (const char *plugin, const std::vector<const char *> &names,
                   pragma_rewriter rewrite)
{
  rewriter = rewrite;
  pragma_names = names;
  for (const char *macro : { empty_macro, end_macro })
    define_macro (concat (macro, "=", nullptr));
  register_callback (plugin, PLUGIN_PRAGMAS, on_pragma_registration, nullptr);
}

bool
is_name (const cpp_token &token, const char *name)
{
  return token.type == CPP_NAME
         && strcmp (reinterpret_cast<const char *> (
                        NODE_NAME (token.val.node.node)),
                    name)
                == 0;
}

const char *
spelling (const cpp_token &token)
{
  return reinterpret_cast<const char *> (cpp_token_as_text (parse_in, &token));
}

std::optional<std::string>
string_literal (const token_list &tokens)
{
  std::vector<cpp_string> parts;
  for (const cpp_token &token : tokens)
    {
      if (token.type != CPP_STRING)
        return {};
      parts.push_back (token.val.str);
    }
  cpp_string value;
  if (parts.empty ()
      || !cpp_interpret_string_notranslate (parse_in, parts.data (),
                                            parts.size (), &value, CPP_STRING))
    return {};
  std::string result = reinterpret_cast<const char *> (value.text);
  free (const_cast<unsigned char *> (value.text));
  return result;
}

void
add_dependency (const std::string &file)
{
  if (mkdeps *dependencies = cpp_get_deps (parse_in))
    deps_add_dep (dependencies, file.c_str ());
}

}

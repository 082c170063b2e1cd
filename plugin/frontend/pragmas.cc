/* The grammar of each pragma, and the code that stands for it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/pragmas.h"

#include "frontend/attributes.h"
#include "frontend/kernel-files.h"
#include "frontend/markers.h"
#include "frontend/operands.h"
#include "messages.h"
#include "targets.h"

namespace starpu_gcc
{

namespace
{

struct pragma_rule
{
  const char *name;
  /* What follows the name, for messages.  */
  const char *syntax;
  bool is_statement;
  token_list (*rewrite) (const pragma_rule &rule, const pragma_text &pragma);
};

token_list
refuse (const pragma_rule &rule, const pragma_text &pragma, const char *problem)
{
  error_at (pragma.location, "%s in %<#pragma starpu %s%>; write %<%s%s%>",
            problem, rule.name, rule.name, rule.syntax);
  return {};
}

/* Whether OPERANDS are a pointer and at most MOST - 1 more.  */
bool
check_operands (const pragma_rule &rule, const pragma_text &pragma,
                const operand_list &operands, size_t most)
{
  const char *problem = nullptr;
  if (operands.empty ())
    problem = "missing operand";
  if (operands.size () > most)
    problem = "surplus operand";
  for (const token_list &operand : operands)
    if (operand.empty ())
      problem = "missing operand";
    else if (find_second_expression (operand, false) < operand.size ())
      problem = "surplus operand";
  if (problem)
    refuse (rule, pragma, problem);
  return !problem;
}

/* Add the address of the C++ OPERAND, which may be a temporary, to OUT.  */
void
add_address (replacement &out, const token_list &operand)
{
  auto open_cast = [&] (const char *reference) {
    out.code ("static_cast < __typeof__ ( (").tokens (operand);
    out.code (") ) const").code (reference).code ("> (");
  };
  out.code ("__builtin_addressof (");
  open_cast ("&");
  /* For a constant, one cast alone would be reported as useless.  */
  if (warn_useless_cast && cxx_dialect >= cxx11)
    {
      open_cast ("&&");
      out.tokens (operand).code (")");
    }
  else
    out.tokens (operand);
  out.code (") )");
}

/* The statement for ACTION on OPERANDS: a pointer, and perhaps numbers; and
   then OWNER, if there is one.  The
   pointer's own type has to survive, as an array's would decay.  */
token_list
statement (const pragma_text &pragma, const std::string &action,
           const operand_list &operands, const token_list &owner = {})
{
  replacement out (pragma.location);
  out.code (statement_marker).code ("(").string (action);
  if (!operands.empty () && c_dialect_cxx ())
    add_address (out.code (","), operands[0]);
  else if (!operands.empty ())
    out.code (", ( __typeof__ ( (")
        .tokens (operands[0])
        .code (") ) * ) 0 , (")
        .tokens (operands[0])
        .code (")");
  for (size_t i = 1; i < operands.size (); i++)
    out.code (", (").tokens (operands[i]).code (")");
  if (!owner.empty ())
    out.code (", (").tokens (owner).code (")");
  return out.code (")").end_statement ().result ();
}

token_list
rewrite_bare (const pragma_rule &rule, const pragma_text &pragma)
{
  if (!pragma.operands.empty ())
    return refuse (rule, pragma, "surplus operand");
  return statement (pragma, rule.name, {});
}

token_list
rewrite_initialize (const pragma_rule &rule, const pragma_text &pragma)
{
  const token_list &operands = pragma.operands;
  if (operands.size () != 1 || operands[0].type != CPP_NAME)
    return rewrite_bare (rule, pragma);
  if (is_name (operands[0], "distributed"))
    return statement (pragma, "initialize distributed", {});
  report_unknown (pragma.location, "clause", spelling (operands[0]),
                  { "distributed" });
  return {};
}

/* Whether TOKENS are `&' and a name, which may be qualified.  */
bool
is_address_of_variable (token_list tokens)
{
  while (tokens.size () > 2 && tokens.front ().type == CPP_OPEN_PAREN
         && tokens.back ().type == CPP_CLOSE_PAREN)
    tokens = part (tokens, 1, tokens.size () - 1);
  return tokens[0].type == CPP_AND
         && std::all_of (tokens.begin () + 1, tokens.end (), [] (auto &each) {
              return each.type == CPP_NAME || each.type == CPP_SCOPE;
            });
}

token_list
rewrite_wait (const pragma_rule &rule, const pragma_text &pragma)
{
  operand_list operands = split_at_commas (pragma.operands);
  if (!operands.empty () && !check_operands (rule, pragma, operands, 2))
    return {};
  bool variable = operands.size () == 1 && is_address_of_variable (operands[0]);
  return statement (pragma, variable ? "wait variable" : "wait", operands);
}

/* Whether TOKENS are NAME and something in parentheses.  */
bool
is_clause (const token_list &tokens, const char *name)
{
  return tokens.size () >= 3 && is_name (tokens[0], name)
         && tokens[1].type == CPP_OPEN_PAREN
         && find_outside_brackets (tokens, [] (size_t i) { return i > 1; })
                == tokens.size ();
}

token_list
rewrite_register (const pragma_rule &rule, const pragma_text &pragma)
{
  operand_list operands = split_at_commas (pragma.operands);
  token_list owner;
  if (operands.size () > 1 && is_clause (operands.back (), "owner"))
    {
      owner = part (operands.back (), 2, operands.back ().size () - 1);
      operands.pop_back ();
      if (!check_operands (rule, pragma, split_at_commas (owner), 1))
        return {};
    }
  if (operands.size () > 1
      && (is_clause (operands[1], "owner")
          || (operands[1].size () == 1
              && (is_name (operands[1][0], "read")
                  || is_name (operands[1][0], "discard")))))
    return refuse (rule, pragma, "misplaced clause");
  if (operands.size () == 1)
    {
      token_list both = operands[0];
      if (size_t count = find_second_expression (both, true);
          count < both.size ())
        operands = { part (both, 0, count), part (both, count, both.size ()) };
    }
  if (!check_operands (rule, pragma, operands, 2))
    return {};
  return statement (pragma, owner.empty () ? "register" : "register owner",
                    operands, owner);
}

/* For `reads' and `writes'.  The operands of each `strided' clause follow the
   count.  */
token_list
rewrite_footprint (const pragma_rule &rule, const pragma_text &pragma)
{
  constexpr size_t most_clauses = 4;
  operand_list operands = split_at_commas (pragma.operands);
  operand_list strides;
  for (; operands.size () > 1 && is_clause (operands.back (), "strided");
       operands.pop_back ())
    {
      operand_list both = split_at_commas (
          part (operands.back (), 2, operands.back ().size () - 1));
      if (both.size () == 1)
        return refuse (rule, pragma, "missing stride");
      if (!check_operands (rule, pragma, both, 2))
        return {};
      strides.insert (strides.begin (), both.begin (), both.end ());
    }
  if (strides.size () > 2 * most_clauses)
    return refuse (rule, pragma, "more than four 'strided' clauses");
  if (!check_operands (rule, pragma, operands, 2))
    return {};
  if (operands.size () == 1 && !strides.empty ())
    return refuse (rule, pragma, "missing count");
  std::string clause = operands.size () == 2            ? " count"
                       : operands[0][0].type == CPP_AND ? " variable"
                                                        : "";
  operands.insert (operands.end (), strides.begin (), strides.end ());
  return statement (pragma, rule.name + clause, operands);
}

/* For a pragma that takes a pointer, and perhaps CLAUSE.  */
token_list
rewrite_with_clause (const pragma_rule &rule, const pragma_text &pragma,
                     const char *clause)
{
  operand_list operands = split_at_commas (pragma.operands);
  if (!check_operands (rule, pragma, operands, clause ? 2 : 1))
    return {};
  std::string action = rule.name;
  if (operands.size () == 2)
    {
      if (operands[1].size () != 1 || !is_name (operands[1][0], clause))
        return refuse (rule, pragma, "surplus operand or unknown clause");
      action = action + " " + clause;
    }
  return statement (pragma, action, { operands[0] });
}

/* `switch (marker ()) default:' ties it to the statement that follows.  */
token_list
rewrite_task (const pragma_rule &rule, const pragma_text &pragma)
{
  std::map<std::string, token_list> clauses;
  for (token_list rest = pragma.operands; !rest.empty ();)
    {
      const char *name = spelling (rest[0]);
      if (!is_name (rest[0], "priority") && !is_name (rest[0], "target"))
        {
          report_unknown (pragma.location, "clause", name,
                          { "priority", "target" });
          return {};
        }
      size_t end
          = find_outside_brackets (rest, [] (size_t i) { return i > 1; });
      if (end < 4 || rest[1].type != CPP_OPEN_PAREN)
        return refuse (rule, pragma, "missing operand");
      if (!clauses.emplace (name, part (rest, 2, end - 1)).second)
        return refuse (rule, pragma, "repeated clause");
      end += end < rest.size () && rest[end].type == CPP_COMMA;
      rest = part (rest, end, rest.size ());
    }
  if (clauses.empty ())
    return refuse (rule, pragma, "missing clause");

  std::optional<std::string> target = "";
  if (clauses.count ("target"))
    {
      target = string_literal (clauses["target"]);
      if (!target)
        return refuse (rule, pragma, "the target is not a string literal");
      if (!find_target (target->c_str ()))
        {
          report_unknown (pragma.location, "target", target->c_str (),
                          target_names ());
          return {};
        }
    }

  replacement out (pragma.location);
  out.code ("switch (").code (task_marker).code ("(").string (*target);
  if (clauses.count ("priority"))
    out.code (", (").tokens (clauses["priority"]).code (")");
  return out.code (") ) default :").result ();
}

token_list
rewrite_parallel (const pragma_rule &rule, const pragma_text &pragma)
{
  if (!pragma.operands.empty ())
    return refuse (rule, pragma, "surplus operand");
  replacement out (pragma.location);
  out.code ("switch (").code (parallel_marker).code ("(").string ("");
  return out.code (") ) default :").result ();
}

void
depend_on_kernel (const std::string &name, location_t where)
{
  for (const std::string &path : kernel_dependencies (name, where))
    add_dependency (path);
}

/* Add the sizes of CLAUSE, a clause of `launch', to SIZES under its name.  */
bool
read_sizes (const pragma_rule &rule, const pragma_text &pragma,
            const token_list &clause,
            std::map<std::string, operand_list> &sizes)
{
  const char *name = spelling (clause[0]);
  if (!is_name (clause[0], "global") && !is_name (clause[0], "local"))
    {
      report_unknown (pragma.location, "clause", name, { "global", "local" });
      return false;
    }
  size_t end = find_outside_brackets (clause, [] (size_t i) { return i > 1; });
  const char *problem = nullptr;
  if (end < 4 || clause[1].type != CPP_OPEN_PAREN)
    problem = "missing size";
  else if (end < clause.size ())
    problem = "missing comma";
  else if (!sizes.emplace (name, split_at_commas (part (clause, 2, end - 1)))
                .second)
    problem = "repeated clause";
  else if (sizes[name].size () > 3)
    problem = "more than three sizes";
  if (problem)
    refuse (rule, pragma, problem);
  return !problem && check_operands (rule, pragma, sizes[name], 3);
}

/* See read_marker for the result.  */
token_list
rewrite_launch (const pragma_rule &rule, const pragma_text &pragma)
{
  operand_list operands = split_at_commas (pragma.operands);
  if (operands.size () < 3
      || std::any_of (operands.begin (), operands.end (),
                      [] (const token_list &each) { return each.empty (); }))
    return refuse (rule, pragma, "missing operand");
  std::optional<std::string> file = string_literal (operands[0]);
  if (!file)
    return refuse (rule, pragma, "the file is not a string literal");
  if (!kernel_target (*file))
    return refuse (rule, pragma,
                   "the file is not a .cl, .cu, .ptx, .cubin or .fatbin");
  if (string_literal (operands[1]).value_or ("").empty ())
    return refuse (rule, pragma, "the kernel is not named by a string literal");

  std::map<std::string, operand_list> sizes;
  for (size_t i = 2; i < operands.size (); i++)
    if (!read_sizes (rule, pragma, operands[i], sizes))
      return {};
  size_t dimensions = sizes["global"].size ();
  if (dimensions == 0)
    return refuse (rule, pragma, "missing 'global' clause");
  if (sizes.count ("local") && sizes["local"].size () != dimensions)
    return refuse (rule, pragma,
                   "different numbers of 'global' and 'local' sizes");

  depend_on_kernel (*file, pragma.location);
  if (!c_dialect_cxx () && current_function_decl)
    mark_parameters_used (current_function_decl);
  replacement out (pragma.location);
  out.code (statement_marker).code ("(").string (rule.name);
  out.code (",").tokens (operands[0]).code (",").tokens (operands[1]);
  out.code (",").string (std::string ("xyz", dimensions));
  for (const char *clause : { "global", "local" })
    for (const token_list &size : sizes[clause])
      out.code (", (").tokens (size).code (")");
  return out.code (")").end_statement ().result ();
}

/* Whether TOKENS are more than one operand.  */
bool
has_several (const token_list &tokens)
{
  return split_at_commas (tokens).size () > 1
         || find_second_expression (tokens, true) < tokens.size ();
}

/* At file scope only a declaration can stand, so an attribute of an unused
   typedef carries the operands.  */
token_list
rewrite_opencl (const pragma_rule &rule, const pragma_text &pragma)
{
  token_list rest = pragma.operands;
  auto take = [&] (size_t count) {
    token_list taken = part (rest, 0, count);
    count += count < rest.size () && rest[count].type == CPP_COMMA;
    rest = part (rest, count, rest.size ());
    return taken;
  };
  token_list implementation
      = take (find_outside_brackets (rest, [&] (size_t i) {
          return rest[i].type != CPP_NAME && rest[i].type != CPP_SCOPE;
        }));
  /* Adjacent literals join, but the last one is the kernel's name.  */
  size_t strings = find_outside_brackets (
      rest, [&] (size_t i) { return rest[i].type != CPP_STRING; });
  bool comma = strings < rest.size () && rest[strings].type == CPP_COMMA
               && strings + 1 < rest.size ()
               && rest[strings + 1].type == CPP_STRING;
  token_list file = take (comma || strings <= 1 ? strings : strings - 1);
  token_list kernel = take (!rest.empty () && rest[0].type == CPP_STRING);
  if (find_second_expression (implementation, false) < implementation.size ()
      || (!implementation.empty () && file.empty () && has_several (rest)))
    return refuse (rule, pragma, "the file is not a string literal");
  if (!file.empty () && kernel.empty () && has_several (rest))
    return refuse (rule, pragma, "the kernel's name must be a string");
  if (implementation.empty () || file.empty () || kernel.empty ()
      || rest.empty ())
    return refuse (rule, pragma, "missing operand");
  if (!check_operands (rule, pragma, split_at_commas (rest), 1))
    return {};

  if (std::optional<std::string> name = string_literal (file))
    depend_on_kernel (*name, pragma.location);

  static int count;
  std::string name = "__starpu_gcc_opencl_"
                     + std::to_string (LOCATION_LINE (pragma.location)) + "_"
                     + std::to_string (count++);
  replacement out (pragma.location);
  out.code ("typedef int").code (name.c_str ());
  out.code ("__attribute__ ( ( __unused__ ,").code (opencl_attribute);
  out.code ("(").tokens (file).code (",").tokens (kernel);
  out.code (", (").tokens (rest).code (") ,").tokens (implementation);
  return out.code (") ) ) ;").result ();
}

token_list
ignore (const pragma_rule &rule, const pragma_text &pragma)
{
  warn (warning_kind::ignored_pragma, pragma.location,
        "%<#pragma starpu %s%> is ignored", rule.name);
  return {};
}

const pragma_rule rules[] = {
  { "initialize", " [distributed]", true, rewrite_initialize },
  { "shutdown", "", true, rewrite_bare },
  { "wait", " [PTR[, COUNT]]", true, rewrite_wait },
  { "register", " PTR[, COUNT][, owner(RANK)]", true, rewrite_register },
  { "unregister", " PTR[, discard]", true,
    [] (const pragma_rule &rule, const pragma_text &pragma) {
      return rewrite_with_clause (rule, pragma, "discard");
    } },
  { "acquire", " PTR[, read]", true,
    [] (const pragma_rule &rule, const pragma_text &pragma) {
      return rewrite_with_clause (rule, pragma, "read");
    } },
  { "release", " PTR", true,
    [] (const pragma_rule &rule, const pragma_text &pragma) {
      return rewrite_with_clause (rule, pragma, nullptr);
    } },
  { "task", " priority(EXPR) target(\"TARGET\")", true, rewrite_task },
  { "parallel", "", true, rewrite_parallel },
  { "reads", " PTR[, COUNT][, strided(N, STRIDE)]", true, rewrite_footprint },
  { "writes", " PTR[, COUNT][, strided(N, STRIDE)]", true, rewrite_footprint },
  { "launch", " \"FILE\", \"KERNEL\", global(SIZES)[, local(SIZES)]", true,
    rewrite_launch },
  { "opencl", " IMPL \"FILE\" \"KERNEL\" N", false, rewrite_opencl },
  { "hello", "", false, ignore },
  { "debug_tree", "", false, ignore },
  { "add_target", "", false, ignore },
};

std::vector<const char *>
rule_names (bool with_ignored)
{
  std::vector<const char *> names;
  for (const pragma_rule &rule : rules)
    if (with_ignored || rule.rewrite != ignore)
      names.push_back (rule.name);
  return names;
}

/* Whether the current pragma is surely outside any function.  Only the C parser
   can tell, because it alone reads tokens as it needs them.  */
bool
is_surely_outside_function ()
{
  return !c_dialect_cxx () && !flag_preprocess_only && !current_function_decl;
}

token_list
rewrite (const pragma_text &pragma)
{
  for (const pragma_rule &rule : rules)
    {
      if (strcmp (rule.name, pragma.name) != 0)
        continue;
      if (rule.is_statement && is_surely_outside_function ())
        {
          error_at (pragma.location,
                    "%<#pragma starpu %s%> is a statement, and must be inside "
                    "a function",
                    rule.name);
          return {};
        }
      if (rule.rewrite != ignore && !is_well_formed (pragma.operands))
        return refuse (rule, pragma, "unbalanced bracket or stray semicolon");
      return rule.rewrite (rule, pragma);
    }

  if (*pragma.name)
    report_unknown (pragma.location, "starpu pragma", pragma.name,
                    rule_names (false));
  else
    error_at (pragma.location,
              "missing name after %<#pragma starpu%>, such as %<wait%>");
  return {};
}

}

void
register_pragmas (const char *plugin)
{
  intercept_pragmas (plugin, rule_names (true), rewrite);
}

}

/* Translating calls, by inlining them.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "translation/translator.h"

#include "frontend/markers.h"
#include "generic/bodies.h"
#include "generic/debug-mode.h"

#include "tm.h"

namespace starpu_gcc::translation
{

namespace
{

/* Whether BODY may return one of several things.  */
bool
chooses_result (tree body, bool in_return = false)
{
  if (!body)
    return false;
  if (TREE_CODE (body) == TREE_VEC)
    return std::any_of (body->vec.a, body->vec.a + TREE_VEC_LENGTH (body),
                        [] (tree each) { return chooses_result (each); });
  if (!EXPR_P (body))
    return false;
  if (in_return)
    {
      if (TREE_CODE (body) == INIT_EXPR || TREE_CODE (body) == MODIFY_EXPR)
        return chooses_result (TREE_OPERAND (body, 1), true);
      tree bare = bare_statement (body);
      return TREE_CODE (bare) == COND_EXPR
             || (bare != body && chooses_result (bare, true));
    }
  if (TREE_CODE (body) == RETURN_EXPR)
    return chooses_result (TREE_OPERAND (body, 0), true);
  for (int i = 0; i < TREE_OPERAND_LENGTH (body); i++)
    if (tree operand = TREE_OPERAND (body, i);
        chooses_result (operand)
        || (TREE_CODE (body) == IF_STMT && operand
            && find_tree (operand, [] (tree each) {
                 return TREE_CODE (each) == RETURN_EXPR;
               })))
      return true;
  return false;
}

/* Whether a function such as std::min, with BODY, gives a RESULT that is better
   copied: no one place could stand for all that it may refer to.  */
bool
returns_copy (tree result, tree body)
{
  return TREE_CODE (result) == REFERENCE_TYPE
         && TYPE_READONLY (TREE_TYPE (result))
         && (INTEGRAL_TYPE_P (TREE_TYPE (result))
             || SCALAR_FLOAT_TYPE_P (TREE_TYPE (result)))
         && chooses_result (body);
}

bool
is_among (const std::string &name, std::initializer_list<const char *> names)
{
  return std::count (names.begin (), names.end (), name) != 0;
}

}

void
translator::refuse_external (tree function)
{
  std::string name = name_of (function);
  if (name == statement_marker || name == task_marker
      || (DECL_ARTIFICIAL (function) && name.rfind ("starpu_gcc_", 0) == 0))
    refuse ("it has a starpu pragma other than 'parallel'");
  if (name.rfind ("__throw_", 0) == 0)
    refuse ("it uses exceptions", "may throw an exception");
  for (const char *prefix : { "__builtin_", "__" })
    if (name.rfind (prefix, 0) == 0)
      name.erase (0, strlen (prefix));
  if (name == "assert_fail")
    refuse_verbatim ("it uses 'assert'; compile with -DNDEBUG");
  if (is_among (name, { "malloc", "calloc", "realloc", "free", "aligned_alloc",
                        "alloca", "operator new", "operator new []",
                        "operator delete", "operator delete []" }))
    refuse ("it calls '" + name + "', and devices cannot allocate memory",
            "allocates memory, and devices cannot");
  if (name.find ("printf") != std::string::npos
      || name.find ("scanf") != std::string::npos
      || is_among (name, { "puts", "putchar", "fputs", "fputc", "fwrite",
                           "fread", "fflush", "operator<<" }))
    refuse ("it calls '" + name + "', and devices have no input or output",
            "does input or output, and devices have none");
  refuse_use_of (function,
                 "it calls '" + name + "', which is not defined in this file");
}

object
translator::inline_function (tree function, const binder &bind, tree call)
{
  function = written_as (function);
  std::optional<written_function> written = find_body (function);
  if (!written)
    refuse_external (function);
  for (const call_frame &each : frames)
    if (each.function == function)
      refuse_use_of (function,
                     "'" + name_of (function)
                         + "' is called recursively; use a loop",
                     "is recursive; use a loop");

  call_frame frame{ function, call, m_location };
  size_t index = 0;
  for (tree parm = written->parameters; parm; parm = DECL_CHAIN (parm))
    frame.objects[parm] = bind (index++, parm);
  tree type = TREE_TYPE (TREE_TYPE (function));
  frame.returns_copy = returns_copy (type, written->body);
  frame.result = make_object (frame.returns_copy ? TREE_TYPE (type) : type,
                              ":" + name_of (function) + "_result",
                              ir::storage::temporary);
  frame.return_label = ir::new_label ();

  frames.push_back (frame);
  const char *outer_function = m_where.library_function;
  if (const call_frame *entry = library_entry (); !entry)
    m_where.library_function = nullptr;
  else if (entry == &frames.back ())
    m_where.library_function = entry_name (*entry);
  emit (ir::block (frame.return_label,
                   collect ([&] { evaluate (written->body); })));
  frames.pop_back ();
  m_where.library_function = outer_function;
  if (!frame.returns_copy)
    return frame.result;
  object reference = pointer_to (frame.result);
  reference.parts->points_to_copy = true;
  return reference;
}

object
translator::call (tree t)
{
  std::vector<tree> arguments = call_arguments (t);
  if (!called_expression (t))
    return {};
  tree function = pointee (called_expression (t)).function;
  if (!function)
    refuse ("it calls through a function pointer");
  if (is_task (function))
    refuse_use_of (function, function == frames[1].function
                                 ? "'" + name_of (function)
                                       + "' is called recursively; use a loop"
                                 : "it calls the task '" + name_of (function)
                                       + "'; call a plain function");
  if (debug_mode::is_bookkeeping (DECL_CONTEXT (function))
      || name_of (function).find ("__ubsan_handle_") != std::string::npos)
    return {};
  if (debug_mode::always_holds (function))
    return { ir::truth_value (true) };
  if (std::optional<object> result
      = library_call (function, arguments, TREE_TYPE (t)))
    return *result;
  if (stdarg_p (TREE_TYPE (function))
      || (!find_body (function) && !DECL_ABSTRACT_ORIGIN (function)))
    refuse_external (function);

  object constructed;
  tree slot = result_slot (t);
  bool constructs = constructs_slot (t);
  if (constructs)
    {
      constructed = evaluate (slot);
      if (AGGR_INIT_ZERO_FIRST (t))
        clear (constructed, TREE_TYPE (slot));
      arguments[0]
          = build1 (ADDR_EXPR, build_pointer_type (TREE_TYPE (slot)), slot);
    }

  /* The order is the host's, where the language leaves it open.  */
  std::vector<object> values (arguments.size ());
  bool backwards
      = PUSH_ARGS_REVERSED && !(c_dialect_cxx () && CALL_EXPR_ORDERED_ARGS (t));
  for (size_t step = 0; step < values.size (); step++)
    {
      size_t i = backwards ? values.size () - 1 - step : step;
      tree type = TREE_TYPE (arguments[i]);
      values[i] = make_object (type, ":t", ir::storage::temporary);
      initialize (values[i], arguments[i], type);
    }
  if (debug_mode::only_copies (function))
    {
      store (target_of (values[0]), target_of (values[1]),
             DECL_CONTEXT (function));
      return constructs ? constructed : values[0];
    }
  object result = inline_function (
      function,
      [&] (size_t index, tree parm) {
        if (index >= values.size ())
          refuse ("it calls '" + name_of (function)
                  + "' with too few arguments");
        object own = make_object (TREE_TYPE (parm), variable_name (parm),
                                  ir::storage::temporary);
        store (own, values[index], TREE_TYPE (parm));
        return own;
      },
      t);
  /* Such a call has no value, and puts its result in a slot.  */
  if (slot && !constructs)
    store (evaluate (slot), result, TREE_TYPE (slot));
  return constructs ? constructed : result;
}

}

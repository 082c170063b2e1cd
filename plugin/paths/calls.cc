/* Tracing calls: of functions, seen or not.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END

#include "paths/tracer.h"

#include "frontend/cxx.h"
#include "frontend/declarations.h"
#include "frontend/markers.h"
#include "translation/bodies.h"

namespace starpu_gcc::paths
{

namespace
{

constexpr size_t deepest_call = 20;
/* For one call of the traced function's, with all that it calls.  */
constexpr size_t steps_per_call = 8000;

/* Whether DECL is one of the program's functions, which may wait.  */
bool
is_own_function (tree decl)
{
  return decl && TREE_CODE (decl) == FUNCTION_DECL && !is_from_library (decl);
}

bool
is_recursive (const std::deque<activation> &calls, tree function)
{
  return std::any_of (
      calls.begin (), calls.end (),
      [=] (const activation &each) { return each.function == function; });
}

}

std::vector<buffer_argument>
tracer::buffers (const task &called, const std::vector<formula> &arguments)
{
  /* Extents are in terms of the wrapper's parameters.  */
  calls.push_back ({ called.function, UNKNOWN_LOCATION });
  m_silent++;
  for (size_t i = 0; i < arguments.size (); i++)
    if (tree decl = called.parameters[i].decl; is_scalar (TREE_TYPE (decl)))
      write (make_object (decl, TREE_TYPE (decl)), TREE_TYPE (decl),
             arguments[i]);
    else
      calls.back ().objects[decl] = arguments[i];

  std::vector<buffer_argument> found;
  for (size_t i = 0; i < arguments.size (); i++)
    {
      const parameter &each = called.parameters[i];
      if (!each.is_buffer ())
        continue;
      buffer_argument &added = found.emplace_back (
          buffer_argument{ &each, { arguments[i], {} }, {} });
      if (TREE_CODE (each.type) != POINTER_TYPE
          && (each.extent || each.kind == STARPU_GCC_VECTOR))
        {
          added.bytes = object_bytes (arguments[i], non_reference (each.type));
          added.factors = { added.bytes.size.value_or (0) };
          continue;
        }
      if (!each.extent)
        continue;
      added.bytes.size = size_in_bytes (each.element).value_or (1);
      for (tree factor : *each.extent)
        {
          added.factors.push_back (evaluate (factor));
          added.bytes.size = compute (MULT_EXPR, sizetype, *added.bytes.size,
                                      added.factors.back ());
        }
    }
  for (const parameter &each : called.parameters)
    if (is_scalar (TREE_TYPE (each.decl)))
      memory::end_life (here.values,
                        calls.back ().objects[each.decl].as_symbol ());
  m_silent--;
  calls.pop_back ();
  return found;
}

/* Run the BODY of the innermost call.  */
void
tracer::run_body (tree body)
{
  activation &current = calls.back ();
  /* The paths that jump back to a label come too late for it.  */
  std::unordered_set<tree> passed;
  m_steps += body_size (current.function) / 4;
  walk_in_order (body, [&] (tree t) {
    if (TREE_CODE (t) == LABEL_EXPR)
      passed.insert (LABEL_EXPR_LABEL (t));
    else if ((TREE_CODE (t) == GOTO_EXPR && passed.count (TREE_OPERAND (t, 0)))
             || (TREE_CODE (t) == ADDR_EXPR
                 && TREE_CODE (TREE_OPERAND (t, 0)) == LABEL_DECL))
      current.unresolved_labels.insert (TREE_OPERAND (t, 0));
    return EXPR_P (t) || TREE_CODE (t) == STATEMENT_LIST;
  });

  jump_targets *outer = std::exchange (m_targets, nullptr);
  run_list ({ body });
  m_targets = outer;
  merge (here, std::move (current.returned));
  if (!current.jumps.empty ())
    lose_track ();
}

/* Run FUNCTION, if it can be seen and afforded.  A structure that it returns
   goes INTO that place.  */
std::optional<formula>
tracer::enter (tree function, const std::vector<formula> &arguments,
               const std::optional<formula> &into)
{
  /* A constructor's variants are made from one that is as it was written.  */
  if (c_dialect_cxx () && DECL_LANG_SPECIFIC (function)
      && DECL_CLONED_FUNCTION_P (function))
    function = DECL_CLONED_FUNCTION (function);
  /* The proof needs all of a function that may use what is watched.  */
  bool is_unrelated = calls.back ().is_unrelated || are_unrelated (arguments);
  if (!is_unrelated)
    m_inlining_ends = m_most_steps;
  else if (!calls.back ().is_unrelated)
    m_inlining_ends = std::min (m_steps + steps_per_call, m_most_steps / 4 * 3);
  if (calls.size () >= deepest_call
      || m_steps + body_size (function) > m_inlining_ends
      || is_recursive (calls, function) || has_attribute (function, "weak"))
    return {};
  std::optional<written_function> written = find_body (function);
  if (!written
      || static_cast<size_t> (list_length (written->parameters))
             != arguments.size ()
      || with_nested_functions (function).size () > 1
      || (!c_dialect_cxx () && decl_function_context (function)))
    return {};

  const std::vector<guard> guards = here.guards;
  int departures = m_departures - m_endings;
  int endings = m_endings;
  calls.push_back ({ function, DECL_SOURCE_LOCATION (function) });
  calls.back ().is_unrelated = is_unrelated;
  auto argument = arguments.begin ();
  for (tree parm = written->parameters; parm;
       parm = DECL_CHAIN (parm), ++argument)
    if (tree type = object_type (parm); is_scalar (type))
      m_memory.store (here.values, make_object (parm, type), type, *argument);
    else
      calls.back ().objects[parm] = *argument;
  for (tree parm = written->parameters; parm; parm = DECL_CHAIN (parm))
    fix_array_sizes (TREE_TYPE (parm));

  tree type = TREE_TYPE (TREE_TYPE (function));
  formula result = into ? *into : make_object (NULL_TREE, type);
  if (is_scalar (type) && !into)
    symbols[result.as_symbol ()].exposed = false;
  calls.back ().result = result;
  run_body (written->body);
  for (const auto &[decl, object] : calls.back ().objects)
    if (symbols[object.as_symbol ()].decl == decl)
      memory::end_life (here.values, object.as_symbol ());
  calls.pop_back ();
  m_departures = departures + m_endings;
  restore_guards (guards, m_endings - endings);
  if (into)
    return result;
  formula value = is_scalar (type) ? m_memory.load (here.values, result, type)
                                   : formula ();
  memory::end_life (here.values, result.as_symbol ());
  return value;
}

/* The ARGUMENTS of the call T go to code that is not seen.  A HARMLESS one
   touches only what they point to.  */
void
tracer::pass_unseen (tree t, const std::vector<formula> &arguments,
                     bool harmless)
{
  tree signature = TREE_TYPE (TREE_TYPE (TREE_OPERAND (t, 1)));
  std::vector<tree> types = parameter_types (signature);
  bool is_output = harmless && !types.empty () && POINTER_TYPE_P (types[0])
                   && is_stream (TREE_TYPE (types[0]));
  std::optional<memory_access::action> formatted = formatted_access (t);
  for (size_t i = 0; i < arguments.size (); i++)
    {
      tree type = i < types.size ()
                      ? types[i]
                      : TREE_TYPE (TREE_OPERAND (t, static_cast<int> (i) + 3));
      if (is_scalar (type) && !POINTER_TYPE_P (type)
          && !symbols.base (arguments[i]))
        {
          if (i >= types.size () || is_output)
            on_escape (arguments[i], false);
          continue;
        }
      /* Nothing is stored through a null pointer, or in a function.  */
      if (arguments[i].as_constant ()
          || (POINTER_TYPE_P (type)
              && FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))))
        continue;
      /* An allocator is empty, but lies where its container does.  */
      if (harmless && POINTER_TYPE_P (type)
          && cxx::is_std (TREE_TYPE (type), "allocator"))
        continue;
      bool writable = !POINTER_TYPE_P (type)
                      || !TYPE_READONLY (strip_array_types (TREE_TYPE (type)));
      if (formatted && i >= types.size () && POINTER_TYPE_P (type))
        {
          touch ({ *formatted, { arguments[i], 1 }, {}, true });
          writable = *formatted == memory_access::write;
        }
      escape (arguments[i], writable);
      /* A stream's pointers are none of the program's.  */
      if (harmless && POINTER_TYPE_P (type) && is_stream (TREE_TYPE (type)))
        m_memory.clobber_numbers (here.values, arguments[i]);
      else if (harmless && writable)
        m_memory.clobber (here.values, arguments[i]);
    }
  if (!harmless)
    m_memory.clobber_exposed (here.values);
}

/* The value of the call T.  A structure is built at the place GIVEN.  */
formula
tracer::call (tree t, const std::optional<formula> &given)
{
  /* Both kinds of call have their arguments in the same place.  */
  tree called = TREE_OPERAND (t, 1);
  tree type = TREE_TYPE (t);
  if (!called)
    {
      std::vector<formula> values;
      for (int i = 3; i < TREE_OPERAND_LENGTH (t); i++)
        if (symbols.base (values.emplace_back (evaluate (TREE_OPERAND (t, i)))))
          escape (values.back (), true);
      on_unseen_call (NULL_TREE, values);
      return symbols.anything (type);
    }
  tree function = TREE_CODE (called) == OBJ_TYPE_REF
                      ? NULL_TREE
                      : symbols[evaluate (called).as_symbol ()].decl;
  if (function && TREE_CODE (function) != FUNCTION_DECL)
    function = NULL_TREE;
  if (has_name (function, statement_marker))
    {
      if (const char *action = string_value (CALL_EXPR_ARG (t, 0));
          action && strncmp (action, "launch", strlen ("launch")) == 0)
        lose_track ();
      return 0;
    }
  if (has_name (function, "__builtin_constant_p")
      || has_name (function, "__builtin_is_constant_evaluated"))
    return 0;

  std::optional<formula> into = given;
  bool constructs = TREE_CODE (t) == AGGR_INIT_EXPR && AGGR_INIT_VIA_CTOR_P (t);
  if (!into && TREE_CODE (t) == AGGR_INIT_EXPR && !is_scalar (type))
    into = address (AGGR_INIT_EXPR_SLOT (t));
  else if (!into && !is_scalar (type) && !VOID_TYPE_P (type))
    into = make_object (NULL_TREE, type);

  std::vector<formula> arguments;
  for (int i = 3; i < TREE_OPERAND_LENGTH (t); i++)
    if (tree each = TREE_OPERAND (t, i); constructs && i == 3)
      arguments.push_back (*into);
    else if (is_scalar (object_type (each))
             || TREE_CODE (bare_value (each)) == TARGET_EXPR)
      arguments.push_back (evaluate (each));
    else
      {
        arguments.push_back (make_object (NULL_TREE, object_type (each)));
        initialize (arguments.back (), object_type (each), each);
      }
  if (!here.reached || has_name (function, task_marker)
      || has_name (function, parallel_marker))
    return 0;

  std::optional<formula> result;
  bool harmless = false;
  if (function)
    {

      result = call_library (function, arguments);
      harmless = !result && is_harmless (function)
                 && std::none_of (arguments.begin (), arguments.end (),
                                  [&] (const formula &each) {
                                    return is_own_function (
                                        symbols[each.as_symbol ()].decl);
                                  });
      if (!result && !harmless)
        result = enter (function, arguments, constructs ? std::nullopt : into);
    }
  if (!result)
    {
      pass_unseen (t, arguments, harmless);
      on_unseen_call (function, arguments);
      if (into)
        m_memory.clobber (here.values, *into);
      /* A stream's operator returns the stream.  */
      if (harmless
          && (has_name (function, "operator<<")
              || has_name (function, "operator>>")))
        result = arguments[0];
    }
  else if (formatted_access (t))
    pass_unseen (t, arguments, true);
  if (function && TREE_THIS_VOLATILE (function))
    leave_for (nullptr);
  return into ? *into : result ? *result : symbols.anything (type);
}

}

/* Interpreting calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/interpreter.h"

#include "frontend/markers.h"
#include "generic/bodies.h"
#include "generic/written.h"
#include "generic/debug-mode.h"
#include "footprints/recursion.h"

namespace starpu_gcc::footprints
{

namespace
{

constexpr size_t deepest_call = 40;

/* A library's function with more nodes than this, counting all that it calls,
   only manages its arguments.  Following it would cost more than it tells.  */
constexpr size_t largest_library_function = 6000;

/* Whether a call of FUNCTION, which has PARAMETERS, can be followed with COUNT
   arguments.  Variable arguments are not followed through recursion.  */
bool
takes_count (tree function, tree parameters, size_t count)
{
  auto named = static_cast<size_t> (list_length (parameters));
  return stdarg_p (TREE_TYPE (function))
             ? named > 0 && count >= named
                   && !effects_of (function).is_recursive
             : count == named;
}

}

void
interpreter::run_body (const call_site &site, tree parameters, tree body)
{
  activation &current = m_calls.back ();
  auto argument = site.arguments.begin ();
  auto given_type = site.types.begin ();
  for (tree parm = parameters; parm;
       parm = DECL_CHAIN (parm), ++argument, ++given_type)
    if (tree type = object_type (parm); is_scalar (type))
      store (current.objects[parm] = make_object (parm), type,
             convert (*argument, *given_type, type));
    else
      current.objects[parm] = *argument;
  for (tree parm = parameters; parm; parm = DECL_CHAIN (parm))
    fix_sizes (TREE_TYPE (parm));

  size_t first = current.first_jump = m_jumps.size ();
  size_t stops = m_stops;
  std::vector<formula> guards = m_here.guards;
  run_full (body);
  arrive (current.function, jump_kind::returns, first);
  /* A jump that is left over went into a loop.  */
  if (std::any_of (
          m_jumps.begin () + static_cast<ptrdiff_t> (first), m_jumps.end (),
          [] (const jump &each) { return each.kind != jump_kind::throws; }))
    throw lost ();
  if (m_stops == stops && m_here.is_reached)
    m_here.guards = std::move (guards);
  for (const auto &[decl, object] : current.objects)
    if (symbol name = object.as_symbol ();
        m_atoms[name].decl == decl && object != current.result)
      m_here.cells.erase (m_here.cells.lower_bound ({ name, INT64_MIN }),
                          m_here.cells.lower_bound ({ name + 1, INT64_MIN }));
}

/* Run the function of SITE, if it can be seen and afforded.  */
std::optional<formula>
interpreter::enter (call_site site)
{
  tree function = written_as (site.function);
  std::optional<written_function> written = find_body (function);
  /* A constructor or a destructor is told which of its variants it is.  */
  size_t index = 0;
  for (tree parm
       = written && function != site.function ? written->parameters : NULL_TREE;
       parm && index <= site.arguments.size ();
       parm = DECL_CHAIN (parm), index++)
    if (bool is_variant = has_name (parm, "__in_chrg");
        is_variant
        || (has_name (parm, "__vtt_parm")
            && site.arguments.size ()
                   < static_cast<size_t> (list_length (written->parameters))))
      {
        auto at = static_cast<ptrdiff_t> (index);
        site.arguments.insert (site.arguments.begin () + at,
                               !is_variant ? make_object (parm)
                               : DECL_COMPLETE_CONSTRUCTOR_P (site.function) ? 1
                               : DECL_COMPLETE_DESTRUCTOR_P (site.function)
                                   ? 2
                                   : 0);
        site.types.insert (site.types.begin () + at, TREE_TYPE (parm));
      }
  if (function != site.function && DECL_DELETING_DESTRUCTOR_P (site.function))
    return {};
  if (!written || m_calls.size () > deepest_call
      || (m_steps > m_most_steps && m_calls.size () > 1)
      || (has_attribute (function, "weak") && m_calls.size () > 1)
      || !takes_count (function, written->parameters, site.arguments.size ())
      || (is_from_library (function) && m_calls.size () > 1
          && (effects_of (function).is_recursive
              || effects_of (function).size > largest_library_function)
          && !calls_program (site)))
    return {};

  if (std::any_of (
          m_calls.begin () + 1, m_calls.end (),
          [=] (const activation &each) { return each.function == function; }))
    {
      for (recursion *each : m_recursions)
        if (each->function == function)
          return call_again (*each, site);
      if (m_tasks || m_watched || is_from_library (function)
          || !m_recursive.insert (function).second)
        return {};
      throw recursion_found{ function };
    }
  if (!m_recursive.count (function))
    if (std::optional<formula> result = activate (site, *written);
        !m_recursive.count (function))
      return result;
  return run_recursion (site, *written);
}

/* Run the WRITTEN function of SITE once.  The result is nothing if it cannot be
   followed to its end.  */
std::optional<formula>
interpreter::activate (const call_site &site, const written_function &written)
{
  tree function = written_as (site.function);
  size_t recursions = m_recursions.size ();
  size_t task_calls = m_found.task_calls.size ();
  state before = m_here;
  auto kept = std::tuple (m_switch, m_stores, m_catchers, m_depth, m_stated);
  size_t accesses = m_found.accesses.size ();
  size_t jumps = m_jumps.size ();
  size_t calls = m_calls.size ();
  int context = m_contexts
                    .try_emplace ({ m_calls.back ().context, site.call },
                                  m_contexts.size () + 1)
                    .first->second;
  tree type = TREE_TYPE (TREE_TYPE (function));
  formula result
      = site.into && !is_scalar (type) ? *site.into : make_object (function);
  m_calls.push_back (
      { function, context, DECL_SOURCE_LOCATION (function), result });
  m_calls.back ().arguments = site.arguments;
  if (stdarg_p (TREE_TYPE (function)))
    m_calls.back ().variadic = site;
  m_switch = nullptr;
  bool is_followed_through = true;
  try
    {
      run_body (site, written.parameters, written.body);
    }
  catch (const recursion_found &found)
    {
      if (found.function != function)
        throw;
      is_followed_through = false;
      m_here = std::move (before);
      m_found.accesses.resize (accesses);
      m_found.task_calls.resize (task_calls);
      m_jumps.resize (jumps);
    }
  catch (const lost &)
    {
      is_followed_through = false;
      m_here = std::move (before);
      /* Drop the accesses of the abandoned call, except those that the task's
         own pragmas state.  */
      m_found.accesses.erase (
          std::remove_if (m_found.accesses.begin ()
                              + static_cast<ptrdiff_t> (accesses),
                          m_found.accesses.end (),
                          [&] (const access &each) {
                            return !each.is_stated || calls > 1;
                          }),
          m_found.accesses.end ());
      if (calls == 1)
        std::get<4> (kept) = m_found.stated;
      m_jumps.resize (jumps);
    }
  m_calls.resize (calls);
  m_recursions.resize (recursions);
  std::tie (m_switch, m_stores, m_catchers, m_depth, m_stated) = kept;
  m_followed_call = is_followed_through ? site.call : NULL_TREE;
  if (!is_followed_through)
    return {};
  if (!is_scalar (type))
    return result;
  formula value = fetch (result, type);
  m_here.cells.erase ({ result.as_symbol (), 0 });
  return value;
}

/* Whether SITE gives a library's function one of the program's to call, which
   may use anything.  */
bool
interpreter::calls_program (const call_site &site)
{
  return !effects_of (site.function).is_recursive
         && std::any_of (
             site.types.begin (), site.types.end (), [] (tree type) {
               return c_dialect_cxx () && LAMBDA_TYPE_P (non_reference (type));
             });
}

formula
interpreter::dispatch (call_site &site)
{
  tree function = site.function;
  tree type = TREE_TYPE (site.call);
  if (!function)
    return summarize (site);
  if (m_tasks)
    if (auto found = m_tasks->find (function);
        found != m_tasks->end ()
        && found->second->parameters.size () == site.arguments.size ())
      {
        task_call made{
          function, site.arguments, {}, m_here.guards, m_calls.back ().location
        };
        for (size_t i = 0; i < site.arguments.size (); i++)
          made.sizes.push_back (
              extent_size (*found->second, i, site.arguments));
        m_found.task_calls.push_back (made);
        return summarize (site);
      }
  if (has_name (function, task_marker) || has_name (function, parallel_marker))
    return 0;
  if (is_from_library (function) && debug_mode::always_holds (function))
    return 1;
  if (is_from_library (function) && debug_mode::only_copies (function))
    {
      copy (site.arguments[0], site.arguments[1], TREE_TYPE (site.types[0]));
      return site.arguments[0];
    }
  if (is_ignored (function)
      && !(m_watched && has_attribute (function, "untracked")))
    {
      for (size_t i = 0; i < site.arguments.size (); i++)
        if (symbol base = m_atoms.base (site.arguments[i]);
            m_atoms[base].code == op::object
            && has_attribute (function, "untracked"))
          forget_object (base);
      /* A pointer that an `untracked' function returns creates no dependences
         either, so it is modelled as a private object.  */
      return POINTER_TYPE_P (type) ? make_object (site.call, false)
             : site.into           ? *site.into
                                   : any_value (type);
    }

  for (auto handle : { &interpreter::call_builtin, &interpreter::call_stream,
                       &interpreter::call_string, &interpreter::call_container,
                       &interpreter::call_algorithm })
    if (std::optional<formula> result
        = is_from_library (function)
                  || (DECL_ARTIFICIAL (function)
                      && handle == &interpreter::call_builtin
                      && !has_body (function))
              ? (this->*handle) (site)
              : std::nullopt)
      return *result;
  if (const known_function *known = known_entry (function))
    if (std::optional<formula> result = call_known (site, *known))
      return *result;
  if (std::optional<formula> result = enter (site))
    return *result;
  return call_blas (site) ? any_value (type) : summarize (site);
}

/* The value of the call T.  A structure is built INTO a place, if that is
   given.  */
formula
interpreter::call (tree t, const std::optional<formula> &into)
{
  tree called = called_expression (t);
  tree type = TREE_TYPE (t);
  call_site site{ t, NULL_TREE, {}, {}, into };
  if (called && TREE_CODE (called) != OBJ_TYPE_REF)
    {
      formula pointer = evaluate (called);
      lose (pointer);
      site.function = m_atoms[pointer.as_symbol ()].decl;
    }
  if (site.function && TREE_CODE (site.function) != FUNCTION_DECL)
    site.function = NULL_TREE;
  if (has_name (site.function, statement_marker))
    {
      state_footprint (t);
      return 0;
    }
  /* These do not evaluate their arguments.  */
  if (has_name (site.function, "__builtin_constant_p")
      || has_name (site.function, "__builtin_is_constant_evaluated"))
    return 0;
  if (has_name (site.function, "__builtin_object_size")
      || has_name (site.function, "__builtin_dynamic_object_size"))
    return -1;

  bool constructs = constructs_slot (t);
  if (!into && result_slot (t) && !is_scalar (type))
    site.into = address (result_slot (t));
  else if (!into && AGGREGATE_TYPE_P (type))
    site.into = make_object (t);
  std::vector<tree> declared
      = called ? parameter_types (TREE_TYPE (TREE_TYPE (called)))
               : std::vector<tree> ();
  for (tree each : call_arguments (t))
    {
      size_t index = site.types.size ();
      site.types.push_back (index < declared.size ()
                                    && POINTER_TYPE_P (declared[index])
                                ? declared[index]
                                : object_type (each));
      if (constructs && index == 0)
        site.arguments.push_back (*site.into);
      else if (is_scalar (object_type (each))
               || TREE_CODE (bare_value (each)) == TARGET_EXPR)
        site.arguments.push_back (evaluate (each));
      else
        {
          formula copy = make_object (each);
          initialize (copy, object_type (each), each);
          site.arguments.push_back (copy);
        }
    }
  if (!m_here.is_reached)
    return 0;

  std::optional<formula> built = site.into;
  if (constructs)
    site.into.reset ();
  formula result = m_watched ? dispatch_watched (site) : dispatch (site);
  if (site.function && TREE_THIS_VOLATILE (site.function))
    stop (!TREE_NOTHROW (site.function) && flag_exceptions);
  return built ? *built : result;
}

}

/* What a function may do apart from its arguments, with all that it calls.
   SPDX-License-Identifier: GPL-3.0-or-later */

#define STARPU_GCC_WITH_CXX_FRONT_END
#include "footprints/effects.h"

#include "frontend/markers.h"
#include "library/blas.h"
#include "generic/bodies.h"
#include "generic/written.h"
#include "generic/debug-mode.h"

#include "cgraph.h"

namespace starpu_gcc::footprints
{

namespace
{

/* What one body does by itself, and the functions that it names.  */
struct own_effects : effects
{
  std::vector<tree> callees;
};

bool
is_indirect (tree call)
{
  return called_expression (call) && !direct_callee (call);
}

/* The variable that the lvalue T is a part of, or null.  */
tree
variable_of (tree t)
{
  for (t = bare_value (t); handled_component_p (t);)
    t = bare_value (TREE_OPERAND (t, 0));
  return DECL_P (t) && !is_another_name (t) ? t : NULL_TREE;
}

bool
is_writable_pointer (tree type)
{
  return POINTER_TYPE_P (type)
         && !TYPE_READONLY (strip_array_types (TREE_TYPE (type)))
         && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type));
}

/* Add the functions that T names, other than to call them, to FOUND.  */
void
collect_pointed_to (tree t, std::vector<tree> &found)
{
  walk_in_order (t, [&] (tree each) {
    if (TREE_CODE (each) == FUNCTION_DECL)
      found.push_back (each);
    else if (TREE_CODE (each) == DECL_EXPR && VAR_P (DECL_EXPR_DECL (each)))
      collect_pointed_to (DECL_INITIAL (DECL_EXPR_DECL (each)), found);
    else if (is_call (each) && !is_indirect (each))
      {
        for (tree argument : call_arguments (each))
          collect_pointed_to (argument, found);
        return false;
      }
    return true;
  });
}

/* The file's functions that a pointer or a virtual call may lead to.  */
std::vector<tree>
find_pointed_to ()
{
  std::vector<tree> all;
  symtab_node *node;
  FOR_EACH_SYMBOL (node)
  if (VAR_P (node->decl) && !DECL_VIRTUAL_P (node->decl))
    collect_pointed_to (DECL_INITIAL (node->decl), all);
  else if (TREE_CODE (node->decl) != FUNCTION_DECL)
    continue;
  else if (std::optional<written_function> written = find_body (node->decl))
    {
      collect_pointed_to (written->body, all);
      if (DECL_VIRTUAL_P (node->decl))
        all.push_back (node->decl);
    }
  std::unordered_set<tree> seen;
  all.erase (
      std::remove_if (all.begin (), all.end (),
                      [&] (tree each) { return !seen.insert (each).second; }),
      all.end ());
  return all;
}

void read_tree (tree t, own_effects &found);

void
read_call (tree call, own_effects &found)
{
  if (is_indirect (call))
    {
      found.throws = true;
      for (tree each : possible_callees (call))
        read_tree (each, found);
    }

  tree callee = direct_callee (call);
  if (callee
      && (is_ignored (callee) || TREE_THIS_VOLATILE (callee)
          || (!known_entry (callee) && find_body (written_as (callee)))))
    return;
  /* Printing a value does not write it.  */
  const known_function *known = callee ? known_entry (callee) : nullptr;
  if (known && !strpbrk (known->arguments, "wexozcaFRDTq") && !known->action)
    return;
  for (tree each : call_arguments (call))
    if (each
        && (is_writable_pointer (TREE_TYPE (each))
            || AGGREGATE_TYPE_P (TREE_TYPE (each))))
      found.stores = true;
}

void
read_tree (tree t, own_effects &found)
{
  tree_code code = TREE_CODE (t);
  /* The library's debug mode has a variable for reporting a fatal error.  */
  if (code == VAR_DECL && is_global_var (t)
      && !(DECL_IN_SYSTEM_HEADER (t) && has_name (t, "__formatter")))
    found.globals.push_back (t);
  else if (code == FUNCTION_DECL)
    {
      found.callees.push_back (t);
      found.calls_task |= is_task (t);
      found.throws |= !TREE_NOTHROW (t) && !find_body (written_as (t))
                      && (TREE_THIS_VOLATILE (t) || !is_from_library (t));
    }
  else if (code == THROW_EXPR)
    found.throws = true;
  else if (is_call (t))
    read_call (t, found);
  else if (code == ASM_EXPR)
    found.stores = true;
  else if (code == ADDR_EXPR && is_writable_pointer (TREE_TYPE (t)))
    found.written.insert (variable_of (TREE_OPERAND (t, 0)));
  else if (code == MODIFY_EXPR || code == INIT_EXPR || is_increment (t))
    {
      tree variable = variable_of (TREE_OPERAND (t, 0));
      found.written.insert (variable);
      found.stores |= !variable;
    }
}

void
read_body (tree body, own_effects &found)
{
  walk_in_order (body, [&] (tree t) {
    found.size++;
    read_tree (t, found);
    if (TREE_CODE (t) == DECL_EXPR && VAR_P (DECL_EXPR_DECL (t))
        && DECL_INITIAL (DECL_EXPR_DECL (t)))
      read_body (DECL_INITIAL (DECL_EXPR_DECL (t)), found);
    else if (is_another_name (t))
      read_body (DECL_VALUE_EXPR (t), found);
    /* Only the body is read, because the initial values of the block's
       variables are read at their declarations.  */
    else if (TREE_CODE (t) == BIND_EXPR)
      read_body (BIND_EXPR_BODY (t), found);
    return TREE_CODE (t) != BIND_EXPR;
  });
}

const own_effects &
own_effects_of (tree function)
{
  static std::unordered_map<tree, own_effects> all;
  auto [place, is_new] = all.try_emplace (function);
  own_effects &found = place->second;
  found.throws
      |= is_new && TREE_THIS_VOLATILE (function) && !TREE_NOTHROW (function);
  if (!is_new || is_ignored (function) || TREE_THIS_VOLATILE (function))
    return found;
  if (const known_function *known = known_entry (function))
    {
      if (ISDIGIT (*known->arguments))
        found.states.insert (*known->arguments - '0');
      if (strchr (known->arguments, 'd'))
        found.states.insert (2 + STARPU_GCC_FILES);
    }
  else if (std::optional<written_function> written
           = find_body (written_as (function)))
    read_body (written->body, found);
  else if (is_unseen (function))
    found.unseen.push_back (function);
  return found;
}

}

const known_function *
known_entry (tree function)
{
  return find_known (function, has_body (function)
                                   && !is_from_library (function)
                                   && !DECL_ARTIFICIAL (function));
}

std::vector<tree>
possible_callees (tree call)
{
  static const std::vector<tree> all = find_pointed_to ();
  tree called = called_expression (call);
  tree type = TREE_TYPE (TREE_TYPE (called));
  auto types_of = [] (tree function_type) {
    std::vector<tree> types = parameter_types (function_type);
    if (TREE_CODE (function_type) == METHOD_TYPE)
      types[0] = ptr_type_node;
    types.push_back (TREE_TYPE (function_type));
    return types;
  };
  /* Programs cast callbacks between kinds of pointer.  */
  auto are_alike = [] (tree a, tree b) {
    return TREE_CODE (a) == TREE_CODE (b) && TYPE_MODE (a) == TYPE_MODE (b);
  };
  std::vector<tree> wanted = types_of (type);
  std::vector<tree> found;
  for (tree each : all)
    if (std::vector<tree> types = types_of (TREE_TYPE (each));
        TREE_CODE (TREE_TYPE (each)) == TREE_CODE (type)
        && find_body (written_as (each))
        && (TREE_CODE (called) != OBJ_TYPE_REF
            || (DECL_VIRTUAL_P (each) && DECL_VINDEX (each)
                && tree_int_cst_equal (DECL_VINDEX (each),
                                       OBJ_TYPE_REF_TOKEN (called))
                && (!is_from_library (each)
                    || DECL_IN_SYSTEM_HEADER (
                        TYPE_NAME (TYPE_METHOD_BASETYPE (type))))))
        && (!prototype_p (type)
            || std::equal (wanted.begin (), wanted.end (), types.begin (),
                           types.end (), are_alike)))
      found.push_back (each);
  return found;
}

bool
is_ignored (tree function)
{
  if (has_attribute (function, "untracked") && !is_task (function))
    return true;
  if (tree owner = DECL_CONTEXT (function);
      owner && TYPE_P (owner) && debug_mode::is_bookkeeping (owner))
    return true;
  /* The markers of pragmas, and the counts of smart pointers.  */
  for (const char *name :
       { statement_marker, task_marker, parallel_marker,
         "__exchange_and_add_dispatch", "__atomic_add_dispatch",
         "_M_add_ref_copy", "_M_add_ref_lock_nothrow", "_M_release",
         "_M_weak_add_ref", "_M_weak_release" })
    if (has_name (function, name))
      return is_from_library (function);
  return false;
}

bool
is_unseen (tree function)
{
  return !is_from_library (function) && !TREE_READONLY (function)
         && !DECL_PURE_P (function) && !is_ignored (function)
         && !is_task (function) && !TREE_THIS_VOLATILE (function)
         && !DECL_ARTIFICIAL (function) && !known_entry (function)
         && !find_blas_routine (function) && !find_body (written_as (function));
}

const effects &
effects_of (tree function)
{
  static std::unordered_map<tree, effects> all;
  auto [place, is_new] = all.try_emplace (function);
  effects &total = place->second;
  if (!is_new)
    return total;

  /* A walk in depth, in which a function is true until it has been left.  */
  std::unordered_map<tree, bool> is_open;
  std::unordered_set<tree> named;
  for (std::vector<std::pair<tree, size_t>> path
       = { { written_as (function), 0 } };
       !path.empty ();)
    {
      auto [current, next] = path.back ();
      const own_effects &own = own_effects_of (current);
      if (is_open.emplace (current, true).second)
        {
          std::copy_if (own.globals.begin (), own.globals.end (),
                        std::back_inserter (total.globals),
                        [&] (tree each) { return named.insert (each).second; });
          total.written.insert (own.written.begin (), own.written.end ());
          total.states.insert (own.states.begin (), own.states.end ());
          total.unseen.insert (total.unseen.end (), own.unseen.begin (),
                               own.unseen.end ());
          total.stores |= own.stores;
          total.calls_task |= own.calls_task;
          total.throws |= own.throws;
          total.program_stores |= own.stores && !is_from_library (current);
          total.size += own.size;
        }
      if (next == own.callees.size ())
        {
          is_open[current] = false;
          path.pop_back ();
          continue;
        }
      path.back ().second++;
      if (auto found = is_open.find (written_as (own.callees[next]));
          found == is_open.end ())
        path.emplace_back (written_as (own.callees[next]), 0);
      else
        total.is_recursive |= found->second;
    }
  return total;
}

}

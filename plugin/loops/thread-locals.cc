/* Which thread-local variables a parallel loop uses, and how.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/thread-locals.h"

#include "generic/cxx.h"
#include "loops/expressions.h"
#include "loops/sharing.h"
#include "trees.h"

namespace starpu_gcc::loops
{

namespace
{

using uses = thread_local_index::uses;

/* A thread copies a lent variable three times for each range of iterations.  */
constexpr int64_t largest_lent = 16384;

/* Finds the uses in one piece of code.  Parents are visited first, so what
   is done with a pointer is known before the pointer itself is seen.  */
class use_finder
{
public:
  explicit use_finder (tree code)
  {
    walk (code, [this] (tree t) {
      visit (t);
      return true;
    });
  }

  uses found;

private:
  /* The thread-local that the reference PLACE is a part of, or null.  */
  tree
  variable_of (tree place)
  {
    place = bare (place);
    if (handled_component_p (place))
      return variable_of (TREE_OPERAND (place, 0));
    if (TREE_CODE (place) == INDIRECT_REF)
      return variable_at (TREE_OPERAND (place, 0));
    return is_tracked_thread_local (place) ? place : NULL_TREE;
  }

  /* The thread-local that POINTER leads into, or null.  The caller accounts for
     that use, so it is not also taken to be an escape.  */
  tree
  variable_at (tree pointer)
  {
    pointer = bare (pointer);
    m_explained.insert (pointer);
    if (TREE_CODE (pointer) == ADDR_EXPR)
      return variable_of (TREE_OPERAND (pointer, 0));
    if (TREE_CODE (pointer) == POINTER_PLUS_EXPR)
      return variable_at (TREE_OPERAND (pointer, 0));
    if (TREE_CODE (pointer) != CALL_EXPR || !direct_callee (pointer))
      return NULL_TREE;
    if (tree wrapped = cxx::wrapped_thread_local (pointer))
      return variable_of (wrapped);
    return is_accessor (pointer) ? variable_at (call_argument (pointer, 0))
                                 : NULL_TREE;
  }

  void
  note_write (tree variable)
  {
    if (variable)
      found.written[DECL_UID (variable)] = variable;
  }

  void
  visit (tree t)
  {
    tree_code code = TREE_CODE (t);
    if (tree wrapped = cxx::wrapped_thread_local (t))
      visit (wrapped);
    if (is_tracked_thread_local (t))
      found.mentioned[DECL_UID (t)] = t;
    else if (code == FUNCTION_DECL && !cxx::is_thread_local_wrapper (t))
      {
        found.callees.push_back (t);
        found.calls_other_file |= !has_body (t) && !is_from_library (t)
                                  && !DECL_ARTIFICIAL (t) && !DECL_PURE_P (t)
                                  && !TREE_READONLY (t);
      }
    else if (code == MODIFY_EXPR || code == INIT_EXPR || is_increment (t))
      note_write (variable_of (TREE_OPERAND (t, 0)));
    else if (code == INDIRECT_REF)
      variable_at (TREE_OPERAND (t, 0));
    else if (EXPR_P (t) && TREE_TYPE (t) && !m_explained.count (bare (t)))
      {
        tree type = TREE_TYPE (t);
        /* A pointer that escapes may be written through.  */
        if (POINTER_TYPE_P (type)
            && !TYPE_READONLY (strip_array_types (TREE_TYPE (type))))
          note_write (variable_at (t));
        else if (POINTER_TYPE_P (type) || code == CALL_EXPR)
          variable_at (t);
      }
    if (is_call (t) && called_expression (t) && !direct_callee (t))
      found.indirect_types.insert (
          TREE_TYPE (TREE_TYPE (called_expression (t))));
  }

  std::set<tree> m_explained;
};

/* Whether a virtual call, or one through a pointer, may reach FUNCTION if it
   calls a function of that TYPE.  */
bool
may_be_called_as (tree function, tree type)
{
  tree own = TREE_TYPE (function);
  if (TREE_CODE (type) == METHOD_TYPE)
    return TREE_CODE (own) == METHOD_TYPE && DECL_VIRTUAL_P (function)
           && type_num_arguments (own) == type_num_arguments (type);
  return TREE_ADDRESSABLE (function)
         && lang_hooks.types_compatible_p (own, type);
}

/* Why the value of VARIABLE cannot be lent to another thread, or null.  */
const char *
lending_problem (tree variable, bool calls_other_file)
{
  int64_t size = int_size_in_bytes (TREE_TYPE (variable));
  if (TREE_ADDRESSABLE (strip_array_types (TREE_TYPE (variable)))
      || cxx::is_dynamically_initialized (variable))
    return "it needs a constructor";
  if (size < 0 || size > largest_lent)
    return "it is too large to copy";
  if (TREE_PUBLIC (variable) && calls_other_file
      && POINTER_TYPE_P (TREE_TYPE (variable)))
    return "another file's function may change it";
  return nullptr;
}

}

thread_local_index::thread_local_index (const std::vector<tree> &functions)
{
  bool has_any = false;
  for (tree each : functions)
    has_any |= !m_functions
                    .emplace (written_as (each),
                              use_finder (DECL_SAVED_TREE (each)).found)
                    ->second.mentioned.empty ();
  if (!has_any)
    m_functions.clear ();
}

std::vector<tree>
thread_local_index::find_lent (tree region, location_t where) const
{
  if (m_functions.empty ())
    return {};
  uses all = use_finder (region).found;
  /* From here on, `mentioned' collects only the thread-locals that callees
     mention.  */
  all.mentioned.clear ();
  std::set<tree> visited;
  auto add_indirect_callees = [&] (const uses &caller) {
    for (tree type : caller.indirect_types)
      if (visited.insert (type).second)
        for (const auto &[function, own] : m_functions)
          if (may_be_called_as (function, type))
            all.callees.push_back (function);
  };
  add_indirect_callees (all);
  while (!all.callees.empty ())
    {
      tree callee = written_as (all.callees.back ());
      all.callees.pop_back ();
      if (!visited.insert (callee).second)
        continue;
      for (auto [each, end] = m_functions.equal_range (callee); each != end;
           ++each)
        {
          const uses &more = each->second;
          all.mentioned.insert (more.mentioned.begin (), more.mentioned.end ());
          all.written.insert (more.written.begin (), more.written.end ());
          all.callees.insert (all.callees.end (), more.callees.begin (),
                              more.callees.end ());
          all.calls_other_file |= more.calls_other_file;
          add_indirect_callees (more);
        }
    }

  if (!all.written.empty ())
    throw obstacle{ where,
                    "it may change the thread-local "
                        + quoted_name (all.written.begin ()->second)
                        + "; if that is scratch space, of which each thread "
                          "may use its own, mark it 'untracked'",
                    false };
  std::vector<tree> lent;
  for (auto [number, variable] : all.mentioned)
    {
      /* Every instance of a constant has the same value.  */
      if (TYPE_READONLY (strip_array_types (TREE_TYPE (variable))))
        continue;
      if (const char *problem
          = lending_problem (variable, all.calls_other_file))
        throw obstacle{ where,
                        "a function that it calls reads the thread-local "
                            + quoted_name (variable)
                            + ", which other threads cannot be given, as "
                            + problem
                            + "; pass a pointer to it instead, or mark it "
                              "'untracked' if any thread's instance will do",
                        false };
      lent.push_back (variable);
    }
  return lent;
}

}

/* Passing a call's exception on before its parent needs what it would have
   written.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/joins.h"
#include "lowering/runtime.h"
#include "lowering/statement-list.h"

namespace starpu_gcc
{

namespace
{

/* The ways through a function, leaving out its cleanups and handlers.  */
class flow
{
public:
  explicit flow (const std::vector<listed_statement> &list)
      : successors (list.size ()), m_predecessors (list.size ())
  {
    std::unordered_map<tree, size_t> labels;
    for (size_t i = 0; i < list.size (); i++)
      if (auto *label = dyn_cast<glabel *> (list[i].statement))
        labels[gimple_label_label (label)] = i;
    for (size_t i = 0; i < list.size (); i++)
      {
        gimple *each = list[i].statement;
        for (tree target : jump_targets (each))
          if (labels.count (target))
            successors[i].push_back (labels[target]);
        if (i + 1 < list.size () && jump_targets (each).empty ()
            && !is_a<greturn *> (each)
            && !(is_gimple_call (each) && gimple_call_noreturn_p (each)))
          successors[i].push_back (i + 1);
        for (size_t next : successors[i])
          m_predecessors[next].push_back (i);
      }
  }

  /* The statements from which one of the MARKED can be reached; or, if not
     BACKWARDS, those that one leads to.  */
  std::vector<bool>
  spread (std::vector<bool> marked, bool backwards) const
  {
    std::vector<size_t> open;
    for (size_t i = 0; i < marked.size (); i++)
      if (marked[i])
        open.push_back (i);
    while (!open.empty ())
      {
        size_t each = open.back ();
        open.pop_back ();
        for (size_t other : (backwards ? m_predecessors : successors)[each])
          if (!marked[other])
            {
              marked[other] = true;
              open.push_back (other);
            }
      }
    return marked;
  }

  std::vector<std::vector<size_t>> successors;

private:
  std::vector<std::vector<size_t>> m_predecessors;
};

bool
is_runtime_call (gimple *statement, const char *prefix)
{
  tree callee
      = is_gimple_call (statement) ? gimple_call_fndecl (statement) : NULL_TREE;
  return callee && DECL_NAME (callee)
         && strncmp (IDENTIFIER_POINTER (DECL_NAME (callee)), prefix,
                     strlen (prefix))
                == 0;
}

/* Whether STATEMENT may stand between an object's construction and the point
   from which an exception destroys it, with the next one in its list after it
   or inside it.  */
bool
may_precede_cleanup (gimple *statement)
{
  if (auto *scope = dyn_cast<gbind *> (statement))
    return gimple_bind_body (scope);
  if (is_a<gtry *> (statement))
    return gimple_try_eval (statement)
           && (gimple_try_kind (statement) == GIMPLE_TRY_FINALLY
               || gimple_try_catch_is_cleanup (statement));
  /* A flag says whether a conditional temporary exists.  */
  bool sets_flag = gimple_assign_single_p (statement)
                   && is_gimple_reg (gimple_assign_lhs (statement))
                   && TREE_CODE (gimple_assign_rhs1 (statement)) == INTEGER_CST;
  return statement->next
         && (sets_flag || gimple_nop_p (statement)
             || is_gimple_debug (statement));
}

/* Whether STATEMENT calls a task that returns an object.  */
bool
builds_object (gimple *statement)
{
  return called_task (statement)
         && TREE_ADDRESSABLE (
             gimple_call_return_type (as_a<gcall *> (statement)));
}

}

void
join_throwers (gimple_seq *body)
{
  if (!flag_exceptions)
    return;
  std::vector<listed_statement> list = list_statements (body);
  list.erase (std::remove_if (
                  list.begin (), list.end (),
                  [] (const listed_statement &each) { return each.is_aside; }),
              list.end ());
  std::vector<bool> throws, calls, uses_memory;
  for (const listed_statement &each : list)
    {
      gimple *statement = each.statement;
      tree callee = called_task (statement);
      throws.push_back (callee && has_attribute (callee, throwing_attribute));
      calls.push_back (callee
                       || is_runtime_call (statement, "starpu_gcc_deliver"));
      uses_memory.push_back (
          is_gimple_call (statement)
              ? !is_runtime_call (statement, "starpu_gcc_")
              : is_gimple_assign (statement) && gimple_assign_load_p (statement)
                    && !is_gimple_reg (gimple_assign_rhs1 (statement)));
    }
  if (std::count (throws.begin (), throws.end (), true) == 0)
    return;

  /* An exception that came after the function had built its result would lose
     that.  */
  bool builds_result = DECL_BY_REFERENCE (DECL_RESULT (current_function_decl));
  flow ways (list);
  throws = ways.spread (throws, false);
  calls = ways.spread (calls, true);
  uses_memory = ways.spread (uses_memory, true);
  auto join = [] (gimple *at, bool writers) {
    return call_for (at, RUNTIME_FUNCTION (starpu_gcc_join_throwers),
                     { build_int_cst (integer_type_node, writers) });
  };
  std::set<size_t> places;
  for (size_t i = 0; i < list.size (); i++)
    /* The earlier exception is the one that the sequential program throws.  */
    if (throws[i]
        && is_runtime_call (list[i].statement, "__cxa_allocate_exception"))
      list[i].insert_before (join (list[i].statement, false));
    else if (throws[i] && calls[i])
      for (size_t next : ways.successors[i])
        if (!calls[next] && (uses_memory[next] || builds_result)
            && places.insert (next).second)
          {
            gimple *added = join (list[i].statement, !builds_result);
            /* Such a call has not been deferred, and nothing here may be going
               to destroy its object.  */
            if (builds_object (list[i].statement))
              {
                list[i].insert_before (added);
                continue;
              }
            while (may_precede_cleanup (list[next].statement))
              next++;
            is_a<glabel *> (list[next].statement)
                ? list[next].insert_after (added)
                : list[next].insert_before (added);
          }
}

}

/* Local arrays that are `registered' or `heap_allocated'.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/scoped-arrays.h"

#include "generic/cxx.h"
#include "generic/written.h"
#include "lowering/runtime.h"
#include "lowering/storage.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

const char *
attribute_name (tree variable)
{
  return has_attribute (variable, "registered") ? "registered"
                                                : "heap_allocated";
}

bool
check_type (tree variable)
{
  tree type = TREE_TYPE (variable);
  if (type == error_mark_node)
    return false;
  const char *problem = nullptr;
  if (TREE_CODE (type) != ARRAY_TYPE)
    problem = POINTER_TYPE_P (type)
                  ? "is a pointer; use '#pragma starpu register'"
                  : "is not an array";
  else if (!COMPLETE_TYPE_P (type))
    problem = "is incomplete";
  else if (DECL_REGISTER (variable))
    problem = "has no address";
  else if (has_attribute (variable, "registered") && !cxx::is_plain (type))
    problem = "has elements that are not trivially copyable";
  if (problem)
    error_at (DECL_SOURCE_LOCATION (variable),
              "attribute %qs applies only to local arrays, and %qD %s",
              attribute_name (variable), variable, problem);
  return !problem;
}

void
refuse_jump (location_t where, tree variable)
{
  auto_diagnostic_group group;
  error_at (where, "jump into the scope of the %qs array %qD",
            attribute_name (variable), variable);
  inform (DECL_SOURCE_LOCATION (variable), "%qD is declared here", variable);
}

/* Report jumps from OUTSIDE into SCOPE, which would skip setting up VARIABLE.
   GCC does so itself for a variable-length array.  */
void
check_jumps (tree variable, tree scope, tree outside)
{
  if (variably_modified_type_p (TREE_TYPE (variable), NULL_TREE))
    return;
  walk (scope, [&] (tree &t) {
    if (TREE_CODE (t) == CASE_LABEL_EXPR)
      refuse_jump (EXPR_LOCATION (t), variable);
    return TREE_CODE (t) != SWITCH_STMT;
  });

  std::unordered_set<tree> labels;
  walk (scope, [&] (tree &t) {
    if (TREE_CODE (t) == LABEL_EXPR)
      labels.insert (LABEL_EXPR_LABEL (t));
    return true;
  });
  if (!labels.empty ())
    walk (outside, [&] (tree &t) {
      if (TREE_CODE (t) == GOTO_EXPR && labels.count (GOTO_DESTINATION (t)))
        refuse_jump (EXPR_LOCATION (t), variable);
      return true;
    });
}

bool
is_clause_for (tree t, tree variable)
{
  return TREE_CODE (t) == OMP_CLAUSE && omp_clause_num_ops[OMP_CLAUSE_CODE (t)]
         && find_tree (OMP_CLAUSE_OPERAND (t, 0),
                       [=] (tree each) { return each == variable; });
}

/* Whether OpenMP may copy VARIABLE in SCOPE.  It would copy only the pointer
   to one on the heap.  */
bool
may_be_privatized (tree variable, tree scope)
{
  return flag_openmp && find_tree (scope, [=] (tree t) {
           if (is_clause_for (t, variable))
             return OMP_CLAUSE_CODE (t) != OMP_CLAUSE_SHARED;
           return (TREE_CODE (t) == OMP_TASK || TREE_CODE (t) == OMP_TASKLOOP
                   || TREE_CODE (t) == OMP_TARGET)
                  && find_tree (t, [=] (tree use) { return use == variable; });
         });
}

/* Make VARIABLE of FUNCTION live behind a new pointer in SCOPE, and return
   that.  */
tree
move_to_heap (tree function, tree variable, tree scope)
{
  tree type = TREE_TYPE (variable);
  tree pointer
      = local_variable (function, build_pointer_type (type), "storage");
  /* A debugger finds the array through it.  */
  DECL_IGNORED_P (pointer) = 0;
  SET_DECL_VALUE_EXPR (variable, build1 (INDIRECT_REF, type, pointer));
  DECL_HAS_VALUE_EXPR_P (variable) = 1;
  walk (scope, [=] (tree &t) {
    if (is_clause_for (t, variable))
      {
        tree clause
            = build_omp_clause (OMP_CLAUSE_LOCATION (t), OMP_CLAUSE_SHARED);
        OMP_CLAUSE_DECL (clause) = pointer;
        OMP_CLAUSE_CHAIN (clause)
            = std::exchange (OMP_CLAUSE_CHAIN (t), clause);
      }
    return true;
  });
  return pointer;
}

tree
lower_array (tree function, tree variable, tree declaration, tree rest)
{
  if (!check_type (variable))
    return in_sequence ({ declaration, rest });
  /* REST has been taken out of the function.  */
  check_jumps (variable, rest, DECL_SAVED_TREE (function));

  location_t where = DECL_SOURCE_LOCATION (variable);
  tree type = TREE_TYPE (variable);
  tree pointer = has_attribute (variable, "heap_allocated")
                         && !may_be_privatized (variable, rest)
                     ? move_to_heap (function, variable, rest)
                     : NULL_TREE;
  auto address = [=] { return pointer ? pointer : address_of (variable); };
  TREE_USED (variable) = DECL_READ_P (variable) = 1;

  std::vector<tree> setup = { declaration };
  std::vector<tree> cleanup
      = { call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_end_of_life),
                          { address (), size_of (type) }) };
  if (has_attribute (variable, "registered"))
    {
      element_run run = storage_at (address (), type);
      setup.push_back (
          call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_register_scoped),
                          { run.pointer, run.count, run.element_size }));
    }
  if (pointer)
    {
      setup.insert (
          setup.begin (),
          assign (pointer,
                  call_with_site (where, RUNTIME_FUNCTION (starpu_gcc_allocate),
                                  { size_of (type),
                                    size_int (DECL_ALIGN_UNIT (variable)) })));
      cleanup.push_back (
          call (where, RUNTIME_FUNCTION (starpu_gcc_free), { pointer }));
    }
  setup.push_back (with_cleanup (rest, in_sequence (cleanup)));

  tree result = build3 (BIND_EXPR, void_type_node, pointer, in_sequence (setup),
                        NULL_TREE);
  TREE_SIDE_EFFECTS (result) = 1;
  return result;
}

/* The variable that STATEMENT declares, or null.  */
tree
declared_variable (tree statement)
{
  statement = bare_statement (statement);
  return TREE_CODE (statement) == DECL_EXPR
                 && VAR_P (DECL_EXPR_DECL (statement))
             ? DECL_EXPR_DECL (statement)
             : NULL_TREE;
}

/* The scoped array that STATEMENT declares, or null.  */
tree
declared_array (tree statement)
{
  tree variable = declared_variable (statement);
  return variable && is_scoped_array (variable) ? variable : NULL_TREE;
}

}

void
lower_scoped_arrays (tree function)
{
  std::unordered_set<tree> done;
  auto pending = [&] (tree statement) {
    tree variable = declared_array (statement);
    return variable && done.insert (variable).second ? variable : NULL_TREE;
  };
  walk (DECL_SAVED_TREE (function), [&] (tree &t) {
    if (TREE_CODE (t) != STATEMENT_LIST)
      {
        /* A scope of one statement has no list.  */
        if (tree variable = pending (t))
          t = lower_array (function, variable, t, alloc_stmt_list ());
        return true;
      }
    for (tree_stmt_iterator i = tsi_start (t); !tsi_end_p (i); tsi_next (&i))
      if (tree variable = pending (tsi_stmt (i)))
        {
          tree rest = alloc_stmt_list ();
          tree_stmt_iterator next = i;
          for (tsi_next (&next); !tsi_end_p (next); tsi_delink (&next))
            append_to_statement_list_force (tsi_stmt (next), &rest);
          /* The walk goes on into the result, and so reaches the rest.  */
          *tsi_stmt_ptr (i)
              = lower_array (function, variable, tsi_stmt (i), rest);
          TREE_SIDE_EFFECTS (t) = 1;
          break;
        }
    return true;
  });
}

}

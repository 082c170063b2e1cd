/* Finding the values that size an implementation's loops.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/loop-sizes.h"

#include "generic/calls.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* The variable that PLACE is part of, or is reached through, with no regard to
   subscripts.  */
tree
variable_under (tree place)
{
  while (handled_component_p (place) || CONVERT_EXPR_P (place)
         || TREE_CODE (place) == INDIRECT_REF || TREE_CODE (place) == MEM_REF
         || TREE_CODE (place) == ADDR_EXPR
         || TREE_CODE (place) == POINTER_PLUS_EXPR
         || TREE_CODE (place) == NON_LVALUE_EXPR)
    place = TREE_OPERAND (place, 0);
  return place;
}

/* What each variable of the file's tasks and their callees is computed from,
   and which of them decide how long a loop runs.  By now a loop is a jump under
   a condition.  Each tree is scanned once and marked once.  */
class loop_influences
{
public:
  void
  scan_function (tree function)
  {
    if (!m_functions.emplace (function, true).second)
      return;
    scope inner{ *this };
    inner.scan (DECL_SAVED_TREE (function));
    if (inner.repeats)
      for (tree each : inner.returns)
        mark (each);
    m_functions[function] = false;
  }

  bool
  is_marked (tree t) const
  {
    return m_marked.count (t);
  }

  /* Mark ROOT as a value that sizes a loop, together with everything that it is
     computed from.  */
  void
  mark (tree root)
  {
    std::vector<tree> pending{ root };
    while (!pending.empty ())
      {
        tree t = pending.back ();
        pending.pop_back ();
        if (!t || !m_marked.insert (t).second)
          continue;
        if (auto found = m_sources.find (t); found != m_sources.end ())
          pending.insert (pending.end (), found->second.begin (),
                          found->second.end ());
        add_operands (t, pending);
      }
  }

private:
  static void
  add_operands (tree t, std::vector<tree> &pending)
  {
    if (VAR_P (t) && DECL_HAS_VALUE_EXPR_P (t))
      pending.push_back (DECL_VALUE_EXPR (t));
    else if (TREE_CODE (t) == ARRAY_REF)
      pending.push_back (TREE_OPERAND (t, 0));
    else if (TREE_CODE (t) == INDIRECT_REF || TREE_CODE (t) == MEM_REF)
      pending.push_back (variable_under (t));
    else if (TREE_CODE (t) == CONSTRUCTOR)
      for (const constructor_elt &each : CONSTRUCTOR_ELTS (t))
        pending.push_back (each.value);
    else if (TREE_CODE (t) == STATEMENT_LIST)
      pending.push_back (expr_last (t));
    else if (EXPR_P (t))
      for (int i = 0; i < TREE_OPERAND_LENGTH (t); i++)
        pending.push_back (TREE_OPERAND (t, i));
  }

  void
  add_source (tree target, tree source)
  {
    if (is_marked (target))
      mark (source);
    else if (source)
      m_sources[target].push_back (source);
  }

  /* The scan of one function.  */
  struct scope
  {
    loop_influences &owner;
    hash_set<tree> seen{};
    /* The innermost condition, whose source is the next one out.  */
    tree guard = NULL_TREE;
    std::vector<tree> returns{};
    bool repeats = false;

    void
    scan (tree root)
    {
      walk_tree (
          &root,
          [] (tree *place, int *go_in, void *self) -> tree {
            *go_in = static_cast<scope *> (self)->visit (*place);
            return NULL_TREE;
          },
          this, &seen);
    }

    void
    note_repetition ()
    {
      repeats = true;
      owner.mark (guard);
    }

    void
    scan_branches (tree choice)
    {
      tree outer = guard;
      scan (TREE_OPERAND (choice, 0));
      guard = make_node (TREE_LIST);
      owner.add_source (guard, TREE_OPERAND (choice, 0));
      owner.add_source (guard, outer);
      for (int i = 1; i < TREE_OPERAND_LENGTH (choice); i++)
        scan (TREE_OPERAND (choice, i));
      guard = outer;
    }

    void
    note_store (tree place, tree value)
    {
      /* What is stored in a buffer says nothing of the pointer to it.  */
      tree variable = variable_under (place);
      if (variable != place && TREE_TYPE (variable)
          && TREE_CODE (TREE_TYPE (variable)) == POINTER_TYPE
          && TREE_CODE (place) != COMPONENT_REF)
        return;
      owner.add_source (variable, value);
      owner.add_source (variable, guard);
      if (TREE_CODE (place) == COMPONENT_REF)
        owner.add_source (TREE_OPERAND (place, 1), value);
    }

    /* CALL may be C++'s call of a constructor, which has the same operands.  */
    void
    note_call (tree call)
    {
      tree callee = called_expression (call);
      callee = callee ? variable_under (callee) : NULL_TREE;
      if (callee && TREE_CODE (callee) != FUNCTION_DECL)
        callee = NULL_TREE;
      if (callee && TREE_THIS_VOLATILE (callee))
        return;
      bool is_known = callee && has_body (callee);
      bool is_brief = !is_known
                      && (!called_expression (call)
                          || (callee && fndecl_built_in_p (callee)
                              && (TREE_READONLY (callee)
                                  || FLOAT_TYPE_P (TREE_TYPE (call)))));
      if (is_known)
        {
          owner.scan_function (callee);
          if (owner.m_functions[callee])
            note_repetition ();
        }

      tree parm = is_known ? DECL_ARGUMENTS (callee) : NULL_TREE;
      for (tree argument : call_arguments (call))
        {
          tree bare = tree_strip_nop_conversions (argument);
          bool is_address = TREE_CODE (bare) == ADDR_EXPR;
          tree pointee = is_address
                             ? TREE_TYPE (TREE_TYPE (parm ? parm : argument))
                             : NULL_TREE;
          if (pointee && !TYPE_READONLY (pointee))
            owner.add_source (variable_under (bare), call);
          if (parm)
            {
              owner.add_source (parm, argument);
              parm = DECL_CHAIN (parm);
            }
          /* Fortran's routines take their sizes by address.  */
          else if (!is_brief
                   && (is_address || !POINTER_TYPE_P (TREE_TYPE (argument))))
            owner.mark (argument);
        }
    }

    bool
    visit (tree t)
    {
      switch (TREE_CODE (t))
        {
        case COND_EXPR:
        case SWITCH_EXPR:
          scan_branches (t);
          return false;
        case GOTO_EXPR:
        case LOOP_EXPR:
          note_repetition ();
          break;
        case EXIT_EXPR:
          owner.mark (t);
          break;
        case OMP_FOR:
        case OMP_SIMD:
        case OMP_LOOP:
        case OMP_TASKLOOP:
        case OMP_DISTRIBUTE:
          if (tree conditions = OMP_FOR_COND (t))
            for (int i = 0; i < TREE_VEC_LENGTH (conditions); i++)
              owner.mark (TREE_VEC_ELT (conditions, i));
          break;
        case RETURN_EXPR:
          returns.push_back (guard);
          break;
        case BIND_EXPR:
          for (tree each = BIND_EXPR_VARS (t); each; each = DECL_CHAIN (each))
            if (VAR_P (each))
              owner.add_source (each, DECL_INITIAL (each));
          break;
        case MODIFY_EXPR:
        case INIT_EXPR:
        case TARGET_EXPR:
          note_store (TREE_OPERAND (t, 0), TREE_OPERAND (t, 1));
          break;
        case PREINCREMENT_EXPR:
        case POSTINCREMENT_EXPR:
        case PREDECREMENT_EXPR:
        case POSTDECREMENT_EXPR:
          note_store (TREE_OPERAND (t, 0), NULL_TREE);
          break;
        default:
          if (is_call_of (t, "starpu_gcc_launch"))
            owner.mark (CALL_EXPR_ARG (t, 2));
          else if (VL_EXP_CLASS_P (t))
            note_call (t);
        }
      return !TYPE_P (t);
    }
  };

  std::unordered_map<tree, std::vector<tree>> m_sources;
  std::unordered_set<tree> m_marked;
  /* The functions that have been seen, and whether each is still being
     scanned.  */
  std::unordered_map<tree, bool> m_functions;
};

/* Add to FOUND the integers in a value of TYPE at PLACE.  Of a structure these
   are the members that INFLUENCES has marked, or else all.  */
void
add_integers (std::vector<loop_size> &found, loop_size place, tree type,
              const loop_influences &influences)
{
  if (INTEGRAL_TYPE_P (type) && int_size_in_bytes (type) <= 8)
    found.push_back ({ place.parameter, place.offset, type });
  if (TREE_CODE (type) != RECORD_TYPE)
    return;
  for (bool takes_all : { false, true })
    {
      size_t before = found.size ();
      for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
        if (TREE_CODE (field) == FIELD_DECL && !DECL_BIT_FIELD_TYPE (field)
            && (takes_all || influences.is_marked (field)))
          add_integers (found,
                        { place.parameter,
                          place.offset + int_byte_position (field), NULL_TREE },
                        TREE_TYPE (field), influences);
      if (found.size () > before)
        return;
    }
}

void
find_sizes_of (const task &owner, implementation &described,
               loop_influences &influences)
{
  bool is_defined = has_body (described.function);
  if (is_defined)
    influences.scan_function (described.function);
  else if (described.launch)
    influences.mark (described.launch->size);

  /* A kernel's loops are out of sight, but a CPU's do the same work.  */
  bool is_opaque
      = (!is_defined && !described.launch)
        || std::none_of (
            owner.implementations.begin (), owner.implementations.end (),
            [] (auto &each) { return each.target == STARPU_GCC_CPU; });
  tree parm = is_defined ? DECL_ARGUMENTS (described.function) : NULL_TREE;
  for (size_t i = 0; i < owner.parameters.size (); i++)
    {
      const parameter &each = owner.parameters[i];
      if (each.kind == STARPU_GCC_VALUE && !each.implicit_value
          && (is_opaque || influences.is_marked (parm ? parm : each.decl)))
        add_integers (described.loop_sizes, { i, 0, NULL_TREE },
                      TREE_TYPE (each.decl), influences);
      parm = parm ? DECL_CHAIN (parm) : NULL_TREE;
    }
}

}

void
find_loop_sizes (std::vector<task> &tasks)
{
  loop_influences influences;
  for (task &owner : tasks)
    for (implementation &each : owner.implementations)
      find_sizes_of (owner, each, influences);
}

}

/* Moving part of a function into a new one.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "loops/outline.h"

#include "generic/cxx.h"
#include "compat.h"
#include "loops/expressions.h"
#include "loops/walker.h"
#include "lowering/runtime.h"
#include "trees.h"

// clang-format off
#include "gimple-expr.h"
#include "gimplify.h"
#include "stor-layout.h"
// clang-format on

namespace starpu_gcc::loops
{

namespace
{

constexpr size_t slot_bytes = 8;

bool
has_variable_size (tree type)
{
  return type && TYPE_P (type) && variably_modified_type_p (type, NULL_TREE);
}

/* Add to FOUND the SAVE_EXPRs of CODE outside SKIPPED, with those in the sizes
   of the arrays that it declares.  */
void
find_saved_values (tree code, tree skipped, std::set<tree> &found)
{
  walk (code, [&] (tree t) {
    if (TREE_CODE (t) == SAVE_EXPR)
      found.insert (t);
    for (tree decl = TREE_CODE (t) == BIND_EXPR   ? BIND_EXPR_VARS (t)
                     : TREE_CODE (t) == PARM_DECL ? t
                                                  : NULL_TREE;
         decl; decl = DECL_CHAIN (decl))
      for (tree type = TREE_TYPE (decl); has_variable_size (type);
           type = TREE_TYPE (type))
        if (TREE_CODE (type) == ARRAY_TYPE)
          for (tree size :
               { TYPE_SIZE (type), TYPE_SIZE_UNIT (type),
                 TYPE_DOMAIN (type) ? TYPE_MAX_VALUE (TYPE_DOMAIN (type))
                                    : NULL_TREE })
            find_saved_values (size, skipped, found);
    return t != skipped;
  });
}

}

outliner::outliner (tree parent, tree region, function_builder &child,
                    std::set<tree> shared)
    : m_parent (parent), m_child (child), m_shared (std::move (shared)),
      m_inner (declared_in (region))
{
  find_saved_values (DECL_SAVED_TREE (parent), region, m_outer_values);
  find_saved_values (DECL_ARGUMENTS (parent), region, m_outer_values);
}

void
outliner::wrap (tree original, std::function<tree (tree)> change)
{
  m_wrappers[original].push_back (std::move (change));
}

/* A type whose size varies has that in the parent's terms.  */
tree
outliner::type_like (tree type)
{
  if (!has_variable_size (type))
    return type;
  if (auto known = m_replacements.find (type); known != m_replacements.end ())
    return known->second;
  tree result;
  if (type != TYPE_MAIN_VARIANT (type))
    result = type_like (TYPE_MAIN_VARIANT (type));
  else if (POINTER_TYPE_P (type))
    result = build_pointer_type (type_like (TREE_TYPE (type)));
  else
    {
      result = build_distinct_type_copy (type);
      TYPE_NAME (result) = NULL_TREE;
      TYPE_POINTER_TO (result) = TYPE_REFERENCE_TO (result) = NULL_TREE;
      if (TREE_CODE (type) == ARRAY_TYPE)
        {
          TREE_TYPE (result) = type_like (TREE_TYPE (type));
          TYPE_DOMAIN (result) = type_like (TYPE_DOMAIN (type));
        }
      else if (INTEGRAL_TYPE_P (type))
        TYPE_MAX_VALUE (result) = copy (TYPE_MAX_VALUE (type));
      TYPE_SIZE (result) = copy (TYPE_SIZE (type));
      TYPE_SIZE_UNIT (result) = copy (TYPE_SIZE_UNIT (type));
    }
  return m_replacements[type] = result;
}

tree
outliner::pass (tree value)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (value));
  tree stored = POINTER_TYPE_P (type)
                    ? ptr_type_node
                    : build_aligned_type (type, slot_bytes * BITS_PER_UNIT);
  m_passed.emplace_back (value, m_size);
  tree slot = read_member (m_child.parameter (0), { "", m_size, stored });
  m_size += (int_size_in_bytes (stored) + slot_bytes - 1) / slot_bytes
            * slot_bytes;
  return m_child.evaluate (fold_convert (type_like (type), slot), "passed");
}

tree
outliner::twin (tree variable)
{
  tree type = type_like (TREE_TYPE (variable));
  tree own = local_variable (
      m_child.function (),
      AGGREGATE_TYPE_P (type) ? type : TYPE_MAIN_VARIANT (type), "");
  DECL_NAME (own) = DECL_NAME (variable);
  DECL_SOURCE_LOCATION (own) = DECL_SOURCE_LOCATION (variable);
  /* A debugger shows it under the name that it had.  */
  DECL_ARTIFICIAL (own) = DECL_ARTIFICIAL (variable);
  DECL_IGNORED_P (own) = DECL_IGNORED_P (variable);
  TREE_ADDRESSABLE (own) = TREE_ADDRESSABLE (variable);
  DECL_NOT_GIMPLE_REG_P (own) = DECL_NOT_GIMPLE_REG_P (variable);
  if (DECL_USER_ALIGN (variable))
    {
      SET_DECL_ALIGN (own, DECL_ALIGN (variable));
      DECL_USER_ALIGN (own) = 1;
    }
  suppress_all_warnings (own);
  m_child.declare (own);
  return own;
}

tree
outliner::original (tree variable)
{
  tree &address = m_originals[variable];
  if (!address)
    address = pass (address_of (variable));
  tree result = build1 (INDIRECT_REF, TREE_TYPE (TREE_TYPE (address)), address);
  TREE_THIS_VOLATILE (result) = TREE_SIDE_EFFECTS (result)
      = TREE_THIS_VOLATILE (variable);
  return result;
}

/* Make DECL, which the region declares, the child's.  */
void
outliner::adopt (tree decl)
{
  if (!m_replacements.try_emplace (decl, decl).second
      || !(is_local (decl) || TREE_CODE (decl) == LABEL_DECL
           || has_variable_size (TREE_TYPE (decl))))
    return;
  DECL_CONTEXT (decl) = m_child.function ();
  TREE_TYPE (decl) = type_like (TREE_TYPE (decl));
  if (TREE_CODE (decl) == TYPE_DECL)
    DECL_ORIGINAL_TYPE (decl) = type_like (DECL_ORIGINAL_TYPE (decl));
  if (!VAR_P (decl))
    return;
  DECL_SIZE (decl) = copy (DECL_SIZE (decl));
  DECL_SIZE_UNIT (decl) = copy (DECL_SIZE_UNIT (decl));
  DECL_INITIAL (decl) = copy (DECL_INITIAL (decl));
  if (DECL_HAS_VALUE_EXPR_P (decl))
    SET_DECL_VALUE_EXPR (decl, copy (DECL_VALUE_EXPR (decl)));
}

/* Whether DECL is a thread-local whose instance in the child is that of the
   parent's thread.  */
bool
outliner::is_callers_instance (tree decl) const
{
  return is_tracked_thread_local (decl) && !m_shared.count (decl)
         && !m_inner.count (decl);
}

tree
outliner::variable (tree decl)
{
  if (m_inner.count (decl))
    {
      adopt (decl);
      return decl;
    }
  if (is_callers_instance (decl))
    return original (decl);
  if (!is_local (decl))
    return decl;
  if (VAR_P (decl) && DECL_HAS_VALUE_EXPR_P (decl))
    return copy (DECL_VALUE_EXPR (decl));
  if (m_shared.count (decl) || !is_gimple_reg_type (TREE_TYPE (decl))
      || TREE_THIS_VOLATILE (decl))
    return original (decl);
  tree own = twin (decl);
  m_child.add (assign (own, pass (decl)));
  return m_replacements[decl] = own;
}

tree
outliner::copy_node_and_operands (tree t)
{
  if (DECL_P (t))
    return variable (t);
  if (TYPE_P (t))
    return type_like (t);
  if (tree wrapped = cxx::wrapped_thread_local (t);
      m_outer_values.count (t) || (wrapped && is_callers_instance (wrapped)))
    return m_replacements[t] = pass (t);
  if (TREE_CODE (t) == STATEMENT_LIST)
    {
      std::vector<tree> statements;
      for (tree_stmt_iterator i = tsi_start (t); !tsi_end_p (i); tsi_next (&i))
        statements.push_back (copy (tsi_stmt (i)));
      tree list = in_sequence (statements);
      TREE_TYPE (list) = TREE_TYPE (t);
      return list;
    }
  if (CONSTANT_CLASS_P (t) ? !has_variable_size (TREE_TYPE (t))
                           : !EXPR_P (t) && TREE_CODE (t) != CONSTRUCTOR
                                 && TREE_CODE (t) != TREE_LIST)
    return t;

  tree result = copy_node (t);
  TREE_TYPE (result) = type_like (TREE_TYPE (t));
  /* These are evaluated once, however often they appear.  */
  if (TREE_CODE (t) == SAVE_EXPR || TREE_CODE (t) == TARGET_EXPR)
    m_replacements[t] = result;
  if (TREE_CODE (t) == CONSTRUCTOR)
    {
      CONSTRUCTOR_ELTS (result) = vec_safe_copy (CONSTRUCTOR_ELTS (t));
      for (unsigned i = 0; i < CONSTRUCTOR_NELTS (result); i++)
        CONSTRUCTOR_ELT (result, i)->value
            = copy (CONSTRUCTOR_ELT (result, i)->value);
    }
  else if (TREE_CODE (t) == TREE_LIST)
    {
      TREE_VALUE (result) = copy (TREE_VALUE (t));
      TREE_CHAIN (result) = copy (TREE_CHAIN (t));
    }
  else if (TREE_CODE (t) == BIND_EXPR)
    {
      for (tree each = BIND_EXPR_VARS (t); each; each = DECL_CHAIN (each))
        adopt (each);
      BIND_EXPR_BODY (result) = copy (BIND_EXPR_BODY (t));
    }
  else if (EXPR_P (t))
    for (int i = 0; i < TREE_OPERAND_LENGTH (t); i++)
      {
        tree operand = TREE_OPERAND (result, i) = copy (TREE_OPERAND (t, i));
        /* A replacement may have effects, and is no constant, where the
           original was otherwise.  */
        if (operand && !TYPE_P (operand) && TREE_SIDE_EFFECTS (operand))
          TREE_SIDE_EFFECTS (result) = 1;
      }
  if (TREE_CODE (t) == ADDR_EXPR)
    {
      if (tree base = get_base_address (TREE_OPERAND (result, 0));
          base && VAR_P (base)
          && base != get_base_address (TREE_OPERAND (t, 0)))
        TREE_ADDRESSABLE (base) = 1;
      recompute_tree_invariant_for_addr_expr (result);
    }
  return result;
}

tree
outliner::copy (tree code)
{
  if (!code)
    return code;
  auto replaced = m_replacements.find (code);
  tree result = replaced == m_replacements.end ()
                    ? copy_node_and_operands (code)
                : TYPE_P (code) ? replaced->second
                                : unshare_expr (replaced->second);
  if (auto changes = m_wrappers.find (code); changes != m_wrappers.end ())
    for (const auto &change : changes->second)
      result = change (result);
  return result;
}

tree
outliner::pack (std::vector<tree> &code)
{
  tree record = local_variable (
      m_parent,
      build_array_type_nelts (tree_type<int64_t> (), m_size / slot_bytes + 1),
      "closure");
  for (auto [value, offset] : m_passed)
    {
      tree type = TREE_TYPE (value);
      code.push_back (
          assign (read_member (record, { "", offset,
                                         POINTER_TYPE_P (type)
                                             ? ptr_type_node
                                             : build_aligned_type (
                                                 TYPE_MAIN_VARIANT (type),
                                                 slot_bytes * BITS_PER_UNIT) }),
                  value));
      suppress_all_warnings (code.back ());
    }
  return record;
}

}

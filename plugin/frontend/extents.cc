/* Reading buffers' extents from their declarations.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/extents.h"

#include "compat.h"
#include "frontend/widening.h"
#include "trees.h"

#include "calls.h"

namespace starpu_gcc
{

namespace
{

/* One bound of a parameter, as some declaration gives it.  */
struct bound
{
  tree value = NULL_TREE;
  location_t location = UNKNOWN_LOCATION;
};

/* Translates the bounds of one declaration into terms of the model.  */
class bound_reader
{
public:
  bound_reader (const task &owner, const declaration &source)
      : m_owner (owner), m_source (source)
  {
  }

  /* EXPRESSION over the wrapper's parameters; or null, with PROBLEM set if it
     is wrong rather than unspecified.  */
  tree
  read (tree expression)
  {
    problem = nullptr;
    m_has_variable = false;
    tree result = translate (expression);
    if (problem || (!m_has_variable && is_unspecified (expression)))
      return NULL_TREE;
    return result;
  }

  const char *problem = nullptr;

private:
  /* This is what GCC makes of `[*]'.  */
  static bool
  is_unspecified (tree expression)
  {
    return find_tree (expression, [] (tree each) {
      return TREE_CODE (each) == COMPOUND_EXPR;
    });
  }

  /* `sizeof' names a variable-length array before its size, without reading
     it.  */
  static bool
  is_size_of_array (tree t)
  {
    if (TREE_CODE (t) != COMPOUND_EXPR)
      return false;
    tree named = TREE_OPERAND (t, 0);
    if (TREE_CODE (named) == C_MAYBE_CONST_EXPR)
      named = C_MAYBE_CONST_EXPR_EXPR (named);
    return TREE_CODE (TREE_TYPE (named)) == ARRAY_TYPE
           && !TREE_SIDE_EFFECTS (named);
  }

  const parameter *
  parameter_for (tree decl) const
  {
    for (size_t i = 0; i < m_source.size (); i++)
      if (m_source[i].decl == decl)
        return &m_owner.parameters[i];
    return nullptr;
  }

  bool
  mentions_buffer (tree expression) const
  {
    return find_tree (expression, [this] (tree each) {
      const parameter *named = parameter_for (each);
      return named && named->is_buffer ();
    });
  }

  void
  check (tree t)
  {
    tree_code code = TREE_CODE (t);
    if ((code == INDIRECT_REF || code == MEM_REF || code == CALL_EXPR)
        && mentions_buffer (t))
      problem = "reads a buffer, whose value may not be there at the call; "
                "pass the size as a value";
    else if (code == MODIFY_EXPR || code == PREINCREMENT_EXPR
             || code == PREDECREMENT_EXPR || code == POSTINCREMENT_EXPR
             || code == POSTDECREMENT_EXPR || code == TARGET_EXPR
             || code == BIND_EXPR || code == COMPOUND_LITERAL_EXPR
             || TREE_THIS_VOLATILE (t)
             || (code == CALL_EXPR
                 && !(call_expr_flags (t) & (ECF_CONST | ECF_PURE))))
      problem = "has side effects; pass the size as a value";
    else if (code == VAR_DECL && !is_global_var (t))
      problem = "uses a local variable; pass the size as a value";
  }

  tree
  translate (tree t)
  {
    if (!t || CONSTANT_CLASS_P (t) || TREE_CODE (t) == FIELD_DECL
        || TREE_CODE (t) == FUNCTION_DECL)
      return t;
    if (TREE_CODE (t) == SAVE_EXPR || TREE_CODE (t) == NON_LVALUE_EXPR)
      return translate (TREE_OPERAND (t, 0));
    if (TREE_CODE (t) == C_MAYBE_CONST_EXPR)
      return translate (C_MAYBE_CONST_EXPR_EXPR (t));
    if (is_size_of_array (t))
      return translate (TREE_OPERAND (t, 1));
    check (t);
    if (DECL_P (t))
      {
        m_has_variable = true;
        const parameter *named = parameter_for (t);
        return named ? named->decl : t;
      }
    if (problem || !EXPR_P (t))
      return t;

    tree copy = copy_node (t);
    TREE_SIDE_EFFECTS (copy) = 0;
    for (int i = TREE_CODE (t) == CALL_EXPR; i < TREE_OPERAND_LENGTH (t); i++)
      TREE_OPERAND (copy, i) = translate (TREE_OPERAND (t, i));
    return copy;
  }

  const task &m_owner;
  const declaration &m_source;
  bool m_has_variable = false;
};

/* The bounds that DECLARED has, outermost first; null where it has none.  */
std::vector<tree>
declared_bounds (const declared_parameter &declared)
{
  std::vector<tree> bounds = { declared.bound };
  for (tree type = TREE_TYPE (TREE_TYPE (declared.decl));
       TREE_CODE (type) == ARRAY_TYPE; type = TREE_TYPE (type))
    {
      tree last = TYPE_DOMAIN (type) ? TYPE_MAX_VALUE (TYPE_DOMAIN (type))
                                     : NULL_TREE;
      bounds.push_back (last ? build2 (PLUS_EXPR, sizetype, last, size_one_node)
                             : NULL_TREE);
    }
  return bounds;
}

/* Record that FOUND is one of the bounds of BUFFER, which KNOWN may be too.  */
bool
agree (const parameter &buffer, bound &known, bound found)
{
  found.value = widen (found.value);
  if (!known.value)
    known = found;
  else if (!operand_equal_p (known.value, found.value, OEP_PURE_SAME))
    {
      auto_diagnostic_group group;
      error_at (found.location,
                "the declarations of parameter %qs disagree about its extent",
                buffer.name.c_str ());
      inform (known.location, "the other extent is declared here");
      return false;
    }
  return true;
}

bool
read_bounds (const task &owner, size_t index,
             const std::vector<declaration> &declarations,
             std::vector<bound> &bounds)
{
  const parameter &buffer = owner.parameters[index];
  for (const declaration &source : declarations)
    {
      bound_reader reader (owner, source);
      location_t where = DECL_SOURCE_LOCATION (source[index].decl);
      std::vector<tree> declared = declared_bounds (source[index]);
      bounds.resize (std::max (bounds.size (), declared.size ()));
      for (size_t i = 0; i < declared.size (); i++)
        {
          if (!declared[i])
            continue;
          tree value = reader.read (declared[i]);
          if (reader.problem)
            error_at (where, "the extent of parameter %qs %s",
                      buffer.name.c_str (), reader.problem);
          if (reader.problem
              || (value && !agree (buffer, bounds[i], { value, where })))
            return false;
        }
    }

  int size = access_size_index (TREE_TYPE (owner.function),
                                static_cast<int> (index));
  return size < 0
         || agree (buffer, bounds[0],
                   { owner.parameters[size].decl, buffer.location });
}

bool
model_extent (task &owner, size_t index,
              const std::vector<declaration> &declarations)
{
  parameter &buffer = owner.parameters[index];
  std::vector<bound> bounds (1);
  if (!read_bounds (owner, index, declarations, bounds))
    return false;
  if (!bounds[0].value)
    return true;

  const char *problem = nullptr;
  if (!VOID_TYPE_P (buffer.element)
      && (!COMPLETE_TYPE_P (buffer.element)
          || TREE_CODE (TYPE_SIZE (buffer.element)) != INTEGER_CST))
    problem = "counts elements whose size is not known";
  buffer.extent.emplace ();
  for (const bound &each : bounds)
    if (each.value)
      buffer.extent->push_back (each.value);
    else
      problem = "has an inner bound that no declaration gives";
  if (problem)
    error_at (buffer.location, "the extent of parameter %qs %s",
              buffer.name.c_str (), problem);
  return !problem;
}

}

bool
model_extents (task &modelled, const std::vector<declaration> &declarations)
{
  bool valid = true;
  for (size_t i = 0; i < modelled.parameters.size (); i++)
    {
      parameter &each = modelled.parameters[i];
      if (each.extent)
        for (tree &factor : *each.extent)
          factor = widen (factor);
      else if (each.is_buffer () && TREE_CODE (each.type) == POINTER_TYPE)
        valid &= model_extent (modelled, i, declarations);
    }
  return valid;
}

tree
member_value (tree object, tree type, size_t offset)
{
  if (!POINTER_TYPE_P (TREE_TYPE (object)))
    {
      TREE_ADDRESSABLE (object) = 1;
      object = build_fold_addr_expr (object);
    }
  /* An access through `char *' may alias anything.  */
  return build2 (
      MEM_REF, type, object,
      build_int_cst (string_type_node, static_cast<HOST_WIDE_INT> (offset)));
}

}

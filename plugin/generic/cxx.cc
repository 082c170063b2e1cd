/* All that needs the C++ front end.  Each function is also safe to call in C.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* The C++ front end's header must come before GCC's diagnostic headers.  */
#define STARPU_GCC_WITH_CXX_FRONT_END

#include "generic/cxx.h"

#include "trees.h"

#include "cgraph.h"

namespace starpu_gcc::cxx
{

namespace
{

/* The offset in bytes of the member NAME of TYPE, at any depth.  */
std::optional<size_t>
member_offset (tree type, const char *name)
{
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    {
      if (TREE_CODE (field) != FIELD_DECL)
        continue;
      if (has_name (field, name))
        return int_byte_position (field);
      if (TREE_CODE (TREE_TYPE (field)) == RECORD_TYPE)
        if (auto inner = member_offset (TREE_TYPE (field), name))
          return int_byte_position (field) + *inner;
    }
  return {};
}

tree
template_argument (tree type, int index)
{
  return TREE_VEC_ELT (INNERMOST_TEMPLATE_ARGS (CLASSTYPE_TI_ARGS (type)),
                       index);
}

tree
untyped_parameter (const char *name)
{
  tree parm = build_decl (BUILTINS_LOCATION, PARM_DECL, get_identifier (name),
                          ptr_type_node);
  DECL_ARG_TYPE (parm) = ptr_type_node;
  TREE_USED (parm) = DECL_ARTIFICIAL (parm) = 1;
  return parm;
}

tree
object_at (tree pointer, tree type)
{
  return cp_build_fold_indirect_ref (
      build1 (NOP_EXPR, build_pointer_type (type), pointer));
}

tree
with_temporaries (tree expression)
{
  return build1 (CLEANUP_POINT_EXPR, void_type_node,
                 convert_to_void (expression, ICV_STATEMENT, tf_none));
}

void
prepare_object (tree type)
{
  if (purpose_member (type, kept_tree ("objects")))
    return;
  tree to = untyped_parameter ("to");
  tree from = untyped_parameter ("from");
  tree object = untyped_parameter ("object");

  releasing_vec arguments (
      make_tree_vector_single (move (object_at (from, type))));
  tree moved = build_special_member_call (object_at (to, type),
                                          complete_ctor_identifier, &arguments,
                                          type, LOOKUP_NORMAL, tf_none);
  tree destroyed = NULL_TREE;
  if (has_destructor (type))
    destroyed = build_special_member_call (
        object_at (object, type), complete_dtor_identifier, nullptr, type,
        LOOKUP_NORMAL | LOOKUP_NONVIRTUAL, tf_none);

  tree operations = NULL_TREE;
  if (moved != error_mark_node && destroyed != error_mark_node)
    {
      operations = make_tree_vec (5);
      TREE_VEC_ELT (operations, 0) = to;
      TREE_VEC_ELT (operations, 1) = from;
      TREE_VEC_ELT (operations, 2) = with_temporaries (moved);
      TREE_VEC_ELT (operations, 3) = object;
      if (destroyed)
        TREE_VEC_ELT (operations, 4) = with_temporaries (destroyed);
    }
  kept_tree ("objects") = tree_cons (type, operations, kept_tree ("objects"));
}

/* GCC marks a coroutine's frame only by its name.  */
bool
is_coroutine_frame (tree type)
{
  return TREE_CODE (type) == RECORD_TYPE && TYPE_IDENTIFIER (type)
         && strcasestr (IDENTIFIER_POINTER (TYPE_IDENTIFIER (type)), ".frame");
}

tree
overload_name (tree functions)
{
  return identifier_p (functions) ? functions : OVL_NAME (functions);
}

std::vector<tree>
templates_in (tree overloads)
{
  std::vector<tree> templates;
  if (overloads != error_mark_node && is_overloaded_fn (overloads))
    for (lkp_iterator each (get_fns (overloads)); each; ++each)
      if (tree pattern = DECL_DECLARES_FUNCTION_P (*each)
                             ? most_general_template (*each)
                             : NULL_TREE)
        templates.push_back (pattern);
  return templates;
}

/* In a module's interface, this attribute names a template that implements a
   task.  It is on the task's TEMPLATE_DECL, whose attributes no instance
   inherits.  */
constexpr const char *template_attribute = "starpu template";

/* The sets of overloads that may hold implementations of the instance TASK.  */
std::vector<tree>
implementation_templates (tree task)
{
  std::vector<tree> sets;
  for (tree each = kept_tree ("template implementations"); each;
       each = TREE_CHAIN (each))
    if (overload_name (TREE_PURPOSE (each)) == DECL_NAME (task))
      {
        tree scope = TREE_PURPOSE (TREE_VALUE (each));
        sets.push_back (lookup_qualified_name (
            TYPE_P (scope) ? CP_DECL_CONTEXT (task) : scope,
            TREE_VALUE (TREE_VALUE (each))));
      }
  tree pattern = most_general_template (task);
  for (tree each = pattern ? DECL_ATTRIBUTES (pattern) : NULL_TREE;
       (each = lookup_attribute (template_attribute, each));
       each = TREE_CHAIN (each))
    {
      tree named = TREE_VALUE (TREE_VALUE (each));
      sets.push_back (identifier_p (named) ? lookup_qualified_name (
                          CP_DECL_CONTEXT (task), named)
                                           : ovl_make (named));
    }
  return sets;
}

}

bool
in_template ()
{
  return c_dialect_cxx () && processing_template_decl;
}

bool
is_constexpr (tree function)
{
  return c_dialect_cxx () && DECL_DECLARED_CONSTEXPR_P (function);
}

bool
is_overload_set (tree expression)
{
  return c_dialect_cxx () && is_overloaded_fn (expression);
}

tree
choose_overload (tree overloads, tree function)
{
  /* An implementation need not be as `noexcept' as its task, or as little.  */
  tree type = build_exception_variant (TREE_TYPE (function), NULL_TREE);
  if (!really_overloaded_fn (overloads))
    return get_first_fn (overloads);
  tree chosen = instantiate_type (type, overloads, tf_none);
  return chosen != error_mark_node && is_overloaded_fn (chosen)
             ? get_first_fn (chosen)
             : NULL_TREE;
}

void
require_definition (tree function)
{
  if (c_dialect_cxx ())
    mark_used (function, tf_none);
}

void
complete_declaration (tree function)
{
  if (!c_dialect_cxx ())
    return;
  retrofit_lang_decl (function);
  /* A module can only describe a function that has a scope.  */
  SET_DECL_LANGUAGE (function, lang_c);
  DECL_CONTEXT (function) = FROB_CONTEXT (global_namespace);
}

void
note_template_implementation (tree implementation, tree task)
{
  /* The declarations themselves may yet be merged into others and freed.  */
  task = tree_strip_any_location_wrapper (task);
  if (is_overloaded_fn (task))
    kept_tree ("template implementations")
        = tree_cons (get_fns (task),
                     build_tree_list (CP_DECL_CONTEXT (implementation),
                                      DECL_NAME (implementation)),
                     kept_tree ("template implementations"));
}

void
export_template_implementations ()
{
  for (tree each = kept_tree ("template implementations"); each;
       each = TREE_CHAIN (each))
    {
      tree scope = TREE_PURPOSE (TREE_VALUE (each));
      tree name = TREE_VALUE (TREE_VALUE (each));
      /* An importer can look up a member, but not what is not exported.  */
      std::vector<tree> implementations;
      if (TYPE_P (scope))
        implementations = { name };
      else
        implementations = templates_in (lookup_qualified_name (scope, name));
      for (tree task : templates_in (TREE_PURPOSE (each)))
        for (tree implementation : implementations)
          if (identifier_p (implementation)
              || TREE_PUBLIC (STRIP_TEMPLATE (implementation)))
            DECL_ATTRIBUTES (task)
                = tree_cons (get_identifier (template_attribute),
                             build_tree_list (NULL_TREE, implementation),
                             DECL_ATTRIBUTES (task));
    }
}

std::vector<tree>
instantiate_implementations (tree task)
{
  std::vector<tree> instances;
  if (!c_dialect_cxx () || !DECL_TEMPLATE_INFO (task))
    return instances;
  for (tree found : implementation_templates (task))
    {
      if (found == error_mark_node || !is_overloaded_fn (found))
        continue;

      /* Try the task's own template arguments first.  Failing that, deduce them
         from the task's type.  */
      tree instance = NULL_TREE;
      if (PRIMARY_TEMPLATE_P (DECL_TI_TEMPLATE (task)))
        instance = choose_overload (
            lookup_template_function (
                get_fns (found), INNERMOST_TEMPLATE_ARGS (DECL_TI_ARGS (task))),
            task);
      if (!instance)
        instance = choose_overload (found, task);
      if (instance && TREE_CODE (instance) == FUNCTION_DECL)
        instances.push_back (instance);
    }
  return instances;
}

void
prepare_parameters (tree function, bool kept)
{
  if (!c_dialect_cxx ())
    return;
  for (tree type : parameter_types (TREE_TYPE (function)))
    {
      if (type == error_mark_node)
        continue;
      tree object = complete_type (non_reference (type));
      if (std::optional<container> elements = as_container (object))
        complete_type (elements->element);
      if (kept && TREE_ADDRESSABLE (type) && COMPLETE_TYPE_P (type))
        prepare_object (TYPE_MAIN_VARIANT (type));
    }
}

std::optional<object_operations>
operations_for (tree type)
{
  tree found = purpose_member (TYPE_MAIN_VARIANT (type), kept_tree ("objects"));
  tree parts = found ? TREE_VALUE (found) : NULL_TREE;
  if (!parts)
    return {};
  return object_operations{ TREE_VEC_ELT (parts, 0), TREE_VEC_ELT (parts, 1),
                            TREE_VEC_ELT (parts, 2), TREE_VEC_ELT (parts, 3),
                            TREE_VEC_ELT (parts, 4) };
}

bool
is_plain (tree type)
{
  type = strip_array_types (type);
  if (!c_dialect_cxx () || !CLASS_TYPE_P (type))
    return true;
  /* std::pair and std::tuple only have their own assignment.  */
  return !TREE_ADDRESSABLE (type) || trivially_copyable_p (type);
}

tree
destructor_of (tree type)
{
  return CLASS_TYPE_P (type) && COMPLETE_TYPE_P (type)
             ? CLASSTYPE_DESTRUCTOR (TYPE_MAIN_VARIANT (type))
             : NULL_TREE;
}

tree
complete_destructor (tree type)
{
  tree written = has_destructor (type) ? destructor_of (type) : NULL_TREE;
  if (!written)
    return NULL_TREE;
  tree clone;
  FOR_EACH_CLONE (clone, written)
  if (DECL_COMPLETE_DESTRUCTOR_P (clone))
    return clone;
  return NULL_TREE;
}

bool
has_destructor (tree type)
{
  type = strip_array_types (type);
  return c_dialect_cxx () && CLASS_TYPE_P (type)
         && TYPE_HAS_NONTRIVIAL_DESTRUCTOR (type);
}

bool
is_std (tree type, const char *name)
{
  if (!c_dialect_cxx () || !CLASS_TYPE_P (type))
    return false;
  type = TYPE_MAIN_VARIANT (type);
  return CLASSTYPE_TEMPLATE_INFO (type) && has_name (TYPE_NAME (type), name)
         && decl_in_std_namespace_p (TYPE_NAME (type));
}

bool
is_in_std (tree decl)
{
  return c_dialect_cxx () && decl_in_std_namespace_p (decl);
}

bool
is_polymorphic (tree type)
{
  return c_dialect_cxx () && CLASS_TYPE_P (type) && TYPE_POLYMORPHIC_P (type)
         && !CLASSTYPE_FINAL (type);
}

bool
is_lambda (tree function)
{
  return c_dialect_cxx () && DECL_NAME (function) && DECL_CONTEXT (function)
         && TYPE_P (DECL_CONTEXT (function))
         && LAMBDA_TYPE_P (DECL_CONTEXT (function));
}

tree
contiguous_pointer (tree type)
{
  if (c_dialect_cxx () && CLASS_TYPE_P (type)
      && has_name (TYPE_NAME (TYPE_MAIN_VARIANT (type)), "__normal_iterator"))
    type = template_argument (TYPE_MAIN_VARIANT (type), 0);
  return TREE_CODE (type) == POINTER_TYPE && COMPLETE_TYPE_P (TREE_TYPE (type))
             ? type
             : NULL_TREE;
}

std::optional<container>
as_container (tree type)
{
  if (!COMPLETE_TYPE_P (type))
    return {};
  type = TYPE_MAIN_VARIANT (type);
  if (is_std (type, "array"))
    return container{ container::array, template_argument (type, 0), 0,
                      template_argument (type, 1), 0 };

  /* These are libstdc++'s names.  */
  if (is_std (type, "span"))
    if (auto pointer = member_offset (type, "_M_ptr"))
      {
        tree count = template_argument (type, 1);
        bool dynamic = integer_all_onesp (count);
        return container{
          container::span, template_argument (type, 0), *pointer,
          dynamic ? NULL_TREE : count,
          dynamic ? member_offset (type, "_M_extent_value").value_or (0) : 0
        };
      }

  /* vector<bool> packs its elements into bits, so it is not a run of
     elements.  */
  if (is_std (type, "vector") && !member_offset (type, "_M_p"))
    if (auto pointer = member_offset (type, "_M_start"))
      return container{ container::vector, template_argument (type, 0),
                        *pointer, NULL_TREE, 0 };
  return {};
}

std::vector<size_t>
iterator_lists (tree type)
{
  std::vector<size_t> offsets;
  for (const char *name : { "_M_iterators", "_M_const_iterators" })
    if (auto offset = member_offset (type, name))
      offsets.push_back (*offset);
  return offsets;
}

tree
binary_operation (location_t where, tree_code code, tree left, tree right)
{
  /* Our callers have trees that the collector does not know of.  */
  ++function_depth;
  tree result = build_x_binary_op (where, code, left, right, tf_none);
  --function_depth;
  return error_operand_p (result) ? NULL_TREE : result;
}

tree
advance_iterator (location_t where, tree iterator, tree amount)
{
  tree moved = binary_operation (where, PLUS_EXPR, iterator, amount);
  ++function_depth;
  tree result
      = moved ? cp_build_modify_expr (where, iterator, NOP_EXPR, moved, tf_none)
              : error_mark_node;
  --function_depth;
  return error_operand_p (result) ? NULL_TREE
                                  : full_expression (convert_to_void (
                                      result, ICV_STATEMENT, tf_none));
}

tree
full_expression (tree statement)
{
  return c_dialect_cxx ()
             ? fold_build_cleanup_point_expr (void_type_node, statement)
             : statement;
}

tree
captured_variable (tree decl)
{
  return c_dialect_cxx () && is_normal_capture_proxy (decl)
             ? DECL_CAPTURED_VARIABLE (decl)
             : NULL_TREE;
}

bool
is_thread_local_wrapper (tree function)
{
  return c_dialect_cxx () && DECL_ARTIFICIAL (function) && DECL_NAME (function)
         && strncmp (IDENTIFIER_POINTER (DECL_NAME (function)), "_ZTW", 4) == 0;
}

tree
wrapped_thread_local (tree t)
{
  tree callee = TREE_CODE (t) == CALL_EXPR ? get_callee_fndecl (t) : NULL_TREE;
  /* GCC's get_tls_wrapper_fn keeps the variable in this field.  */
  return callee && is_thread_local_wrapper (callee)
             ? DECL_BEFRIENDING_CLASSES (callee)
             : NULL_TREE;
}

bool
is_dynamically_initialized (tree variable)
{
  return c_dialect_cxx () && DECL_NONTRIVIALLY_INITIALIZED_P (variable)
         && !DECL_INITIALIZED_BY_CONSTANT_EXPRESSION_P (variable);
}

std::vector<tree>
coroutine_bodies ()
{
  std::vector<tree> bodies;
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (tree parm = DECL_ARGUMENTS (node->decl);
        parm && has_body (node->decl) && POINTER_TYPE_P (TREE_TYPE (parm))
        && is_coroutine_frame (TREE_TYPE (TREE_TYPE (parm))))
      bodies.push_back (node->decl);
  return bodies;
}

}

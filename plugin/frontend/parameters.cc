/* Telling values from buffers, and finding buffers' modes.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "frontend/parameters.h"

#include "frontend/attributes.h"
#include "generic/cxx.h"
#include "frontend/extents.h"
#include "library/types.h"
#include "trees.h"

namespace starpu_gcc
{

namespace
{

/* What the attributes on a parameter's declarations ask for.  */
struct requested_mode
{
  const char *attribute = nullptr;
  starpu_gcc_operator reduction = STARPU_GCC_ADD;
  location_t location = UNKNOWN_LOCATION;

  bool
  is (const char *name) const
  {
    return attribute && strcmp (attribute, name) == 0;
  }
};

bool
refuse (const task &owner, const parameter &refused, const char *problem)
{
  error_at (refused.location, "parameter %qs of task %qD %s",
            refused.name.c_str (), owner.function, problem);
  return false;
}

/* Add what the attributes of PARM ask for to REQUESTED, if they agree.  */
bool
read_mode (tree parm, requested_mode &requested)
{
  for (const char *name : { "output", "commute", "reduction", "untracked" })
    for (tree each = DECL_ATTRIBUTES (parm);
         (each = lookup_attribute (name, each)); each = TREE_CHAIN (each))
      {
        requested_mode found{ name, STARPU_GCC_ADD,
                              DECL_SOURCE_LOCATION (parm) };
        if (found.is ("reduction"))
          found.reduction
              = find_operator (string_value (TREE_VALUE (TREE_VALUE (each))))
                    .value_or (STARPU_GCC_ADD);
        if (requested.is (name) && requested.reduction != found.reduction)
          {
            error_at (found.location,
                      "the reduction operators of parameter %qD conflict; it "
                      "can have only one",
                      parm);
            return false;
          }
        if (requested.attribute && !requested.is (name))
          {
            error_at (found.location,
                      "the modes of parameter %qD conflict: %qs and %qs; it "
                      "can have only one",
                      parm, requested.attribute, name);
            return false;
          }
        requested = found;
      }
  return true;
}

/* Make RESULT a buffer of ELEMENT, which may be an array.  */
void
make_buffer (parameter &result, tree element, bool read_only)
{
  result.kind = STARPU_GCC_BUFFER;
  result.element = strip_array_types (element);
  result.mode = read_only || TYPE_READONLY (result.element)
                    ? STARPU_GCC_READ
                    : STARPU_GCC_READ_WRITE;
}

/* Give the buffer RESULT an extent of COUNT objects of type ELEMENT.  */
void
set_extent (parameter &result, tree count, tree element)
{
  result.extent = { count };
  if (TREE_CODE (element) == ARRAY_TYPE && COMPLETE_TYPE_P (element))
    result.extent->push_back (size_binop (EXACT_DIV_EXPR,
                                          TYPE_SIZE_UNIT (element),
                                          TYPE_SIZE_UNIT (result.element)));
}

void
classify_container (parameter &result, tree type,
                    const cxx::container &elements)
{
  bool is_span = elements.kind == cxx::container::span;
  if (!cxx::is_plain (elements.element))
    return;
  make_buffer (result, elements.element, !is_span && TYPE_READONLY (type));
  result.pointer_offset = elements.pointer_offset;
  if (elements.kind != cxx::container::array && POINTER_TYPE_P (result.type))
    result.copied_class = type;

  if (elements.kind == cxx::container::vector)
    result.kind = STARPU_GCC_VECTOR;
  else
    set_extent (result,
                elements.count ? elements.count
                               : member_value (result.decl, size_type_node,
                                               elements.count_offset),
                elements.element);
}

/* A reference that is no buffer is passed on as it is, and its bytes are
   inferred.  */
void
classify_reference (parameter &result)
{
  tree object = TREE_TYPE (result.type);
  if (TYPE_REF_IS_RVALUE (result.type)
      || (cxx::is_std (object, "span") && !TYPE_READONLY (object)))
    return;
  if (std::optional<cxx::container> elements = cxx::as_container (object))
    return classify_container (result, object, *elements);
  bool is_array = TREE_CODE (object) == ARRAY_TYPE;
  if ((!COMPLETE_TYPE_P (object) && !is_array) || !cxx::is_plain (object))
    return;

  make_buffer (result, object, false);
  if (result.mode == STARPU_GCC_READ && !is_array)
    result.kind = STARPU_GCC_CONSTANT;
  else if (COMPLETE_TYPE_P (object))
    set_extent (result, size_one_node, object);
}

/* RESULT is `this' of FUNCTION.  A lambda that cannot change its captures is
   copied, as it is often gone before it runs.  */
void
classify_object (parameter &result, tree function)
{
  tree object = TREE_TYPE (result.type);
  if (!cxx::is_lambda (function) || !TYPE_READONLY (object)
      || !cxx::is_plain (object))
    return;
  make_buffer (result, object, true);
  result.kind = STARPU_GCC_CONSTANT;
}

/* Set RESULT's kind from its type, or tell what is wrong with that.  */
const char *
classify (parameter &result)
{
  tree type = result.type;
  if (!COMPLETE_TYPE_P (type))
    return "has an incomplete type; define that before the task";
  if (TREE_CODE (TYPE_SIZE (type)) != INTEGER_CST)
    return "has a variable size; pass a pointer to it";
  if (TREE_ADDRESSABLE (type))
    {
      result.kind = STARPU_GCC_OBJECT;
      result.element = type;
      return nullptr;
    }
  if (result.untracked
      || (POINTER_TYPE_P (type) && FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type))))
    return nullptr;
  if (TREE_CODE (type) == REFERENCE_TYPE)
    classify_reference (result);
  else if (TREE_CODE (type) == POINTER_TYPE && !stream_shape (TREE_TYPE (type)))
    make_buffer (result, TREE_TYPE (type), false);
  else if (cxx::is_std (type, "span"))
    if (std::optional<cxx::container> elements = cxx::as_container (type))
      classify_container (result, type, *elements);
  return nullptr;
}

/* TYPE, or the numbers that it consists of if it is a std::array.  */
tree
innermost_element (tree type)
{
  std::optional<cxx::container> elements = cxx::as_container (type);
  return elements && elements->kind == cxx::container::array
             ? innermost_element (strip_array_types (elements->element))
             : type;
}

const char *
check_reduction (const parameter &reduced)
{
  std::optional<starpu_gcc_number> number = number_kind (reduced.element);
  if (!number)
    return "is a reduction, but its elements are not integers of up to 64 "
           "bits, float, double, long double or complex; use 'commute'";
  if (reduced.reduction >= STARPU_GCC_AND && *number >= STARPU_GCC_REAL)
    return "is a bitwise reduction, but its elements are not integers";
  if (reduced.reduction >= STARPU_GCC_MIN && number == STARPU_GCC_COMPLEX)
    return "is a reduction by min or max, but complex numbers have no order";
  return nullptr;
}

bool
apply_mode (const task &owner, parameter &result,
            const requested_mode &requested)
{
  if (!requested.attribute || result.untracked)
    return true;
  if (!result.is_buffer () || result.mode == STARPU_GCC_READ)
    {
      error_at (requested.location,
                "attribute %qs applies only to pointers and other buffers "
                "that can be written, and %qs is %s",
                requested.attribute, result.name.c_str (),
                result.is_buffer () || result.kind == STARPU_GCC_CONSTANT
                    ? "const"
                    : "a value");
      return false;
    }

  result.mode = requested.is ("output")    ? STARPU_GCC_WRITE
                : requested.is ("commute") ? STARPU_GCC_COMMUTE
                                           : STARPU_GCC_REDUCE;
  result.reduction = requested.reduction;
  if (result.mode != STARPU_GCC_REDUCE)
    return true;
  if (tree number = innermost_element (result.element);
      number != result.element)
    {
      if (result.extent)
        result.extent->push_back (size_binop (EXACT_DIV_EXPR,
                                              TYPE_SIZE_UNIT (result.element),
                                              TYPE_SIZE_UNIT (number)));
      result.element = number;
    }
  const char *problem = check_reduction (result);
  return !problem || refuse (owner, result, problem);
}

/* The wrapper's parameter for RESULT.  */
tree
wrapper_parameter (const parameter &result, tree name)
{
  tree type = result.type;
  if (TREE_ADDRESSABLE (type))
    /* The ABI passes such a class by reference.  */
    type = build_reference_type (type);
  else if (POINTER_TYPE_P (type) && variably_modified_type_p (type, NULL_TREE))
    /* The type's array bounds refer to another declaration's parameters, so use
       a plain pointer.  */
    type = ptr_type_node;
  tree decl = build_decl (result.location, PARM_DECL, name, type);
  DECL_ARG_TYPE (decl) = type;
  TREE_USED (decl) = 1;
  return decl;
}

bool
model_parameter (task &owner, size_t index, tree type,
                 const std::vector<declaration> &declarations)
{
  parameter &result = owner.parameters.emplace_back ();
  result.type = type;
  result.location = DECL_SOURCE_LOCATION (owner.function);
  tree name = NULL_TREE;
  requested_mode requested;
  bool valid = type != error_mark_node;
  for (const declaration &each : declarations)
    {
      tree parm = each[index].decl;
      if (DECL_NAME (parm) || !name)
        {
          name = DECL_NAME (parm);
          result.location = DECL_SOURCE_LOCATION (parm);
        }
      valid = valid && read_mode (parm, requested);
    }
  result.name
      = name ? IDENTIFIER_POINTER (name) : "#" + std::to_string (index + 1);
  if (!valid)
    return false;

  result.untracked = requested.is ("untracked");
  result.decl = wrapper_parameter (result, name);
  if (index == 0 && TREE_CODE (TREE_TYPE (owner.function)) == METHOD_TYPE)
    classify_object (result, owner.function);
  else if (const char *problem = classify (result))
    return refuse (owner, result, problem);
  return apply_mode (owner, result, requested);
}

}

bool
model_parameters (task &modelled, std::vector<declaration> declarations)
{
  tree function = modelled.function;
  std::vector<tree> types = parameter_types (TREE_TYPE (function));
  if (!prototype_p (TREE_TYPE (function)) && DECL_ARGUMENTS (function))
    {
      error_at (DECL_SOURCE_LOCATION (function),
                "task %qD needs a prototype; declare the types of its "
                "parameters between the parentheses",
                function);
      return false;
    }

  /* C++ merges what all declarations say.  */
  if (c_dialect_cxx ())
    {
      declaration &merged = declarations.emplace_back ();
      for (tree parm = DECL_ARGUMENTS (function); parm;
           parm = DECL_CHAIN (parm))
        merged.push_back ({ parm, NULL_TREE });
    }
  auto unusable
      = [&] (const declaration &each) { return each.size () != types.size (); };
  declarations.erase (
      std::remove_if (declarations.begin (), declarations.end (), unusable),
      declarations.end ());

  bool valid = true;
  for (size_t i = 0; i < types.size (); i++)
    valid &= model_parameter (modelled, i, types[i], declarations);
  return valid && model_extents (modelled, declarations);
}

std::optional<starpu_gcc_number>
number_kind (tree type)
{
  if (cxx::is_std (type, "complex") && COMPLETE_TYPE_P (type))
    type = TREE_TYPE (first_field (type));
  if (TREE_CODE (type) == COMPLEX_TYPE
      && number_kind (TREE_TYPE (type)) == STARPU_GCC_REAL)
    return STARPU_GCC_COMPLEX;
  if (TREE_CODE (type) == BOOLEAN_TYPE)
    return STARPU_GCC_BOOLEAN;
  if (INTEGRAL_TYPE_P (type) && COMPLETE_TYPE_P (type)
      && int_size_in_bytes (type) <= 8)
    return TYPE_UNSIGNED (type) ? STARPU_GCC_UNSIGNED : STARPU_GCC_SIGNED;
  for (tree real : { float_type_node, double_type_node, long_double_type_node })
    if (SCALAR_FLOAT_TYPE_P (type) && TYPE_MODE (type) == TYPE_MODE (real))
      return STARPU_GCC_REAL;
  return {};
}

}

/* Translating a task into the loop IR.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "kernels/generate.h"

#include "translation/translator.h"

#include "translation/translate.h"
#include "translation/implicit.h"

namespace starpu_gcc
{

namespace
{

using namespace translation;

/* Make the span or vector in WHOLE, of TYPE, be the LENGTH elements at HANDLE.
 */
void
fill_container (translator &body, const object &whole, tree type, expr handle,
                expr length)
{
  /* These are libstdc++'s names.  */
  for (tree field : data_fields (type))
    {
      object part = body.field_of (whole, field);
      tree part_type = TREE_TYPE (field);
      bool is_start
          = has_name (field, "_M_ptr") || has_name (field, "_M_start");
      if (TREE_CODE (part_type) == RECORD_TYPE)
        fill_container (body, part, part_type, handle, length);
      else if (POINTER_TYPE_P (part_type))
        body.store (part,
                    translator::pointer_to ({ ir::element (
                        handle, is_start ? ir::number (0) : length) }),
                    part_type);
      else
        body.store (part, { length }, part_type);
    }
}

/* A compound for the vector TYPE, which could not be a local.  */
object
hollow_container (translator &body, tree type, const std::string &name)
{
  if (!TREE_ADDRESSABLE (type))
    return body.make_object (type, name, ir::storage::temporary);
  auto parts
      = std::make_shared<compound> (compound{ TYPE_MAIN_VARIANT (type), name });
  for (tree field : data_fields (type))
    parts->members.emplace_back (
        field, hollow_container (body, TREE_TYPE (field), name));
  return { {}, parts };
}

/* What the body sees of the buffer SOURCE.  OWN is set to its parameter in the
   IR.  */
object
bind_buffer (translator &body, const parameter &source, translated_task &result,
             expr &own)
{
  tree type = source.type;
  tree container = source.copied_class     ? source.copied_class
                   : POINTER_TYPE_P (type) ? NULL_TREE
                                           : type;
  tree element
      = container ? source.element : strip_array_types (TREE_TYPE (type));
  if (VOID_TYPE_P (element))
    body.refuse ("parameter '" + source.name
                 + "' points to void; give it the type of its elements");
  ir::type_ref handle_type = ir::handle_to (body.type_of (element));
  bool is_one_object = !container && TREE_CODE (type) == REFERENCE_TYPE
                       && TREE_CODE (TREE_TYPE (type)) != ARRAY_TYPE;
  expr handle
      = is_one_object
            ? ir::reference_parameter (source.name, handle_type)
            : ir::variable (source.name, handle_type, ir::storage::parameter);
  expr length = ir::length_parameter (source.name + ":length");
  own = handle;
  result.code.lengths[handle] = length;
  if (source.mode == STARPU_GCC_READ)
    result.code.read_only.insert (handle);
  if (!container)
    return translator::pointer_to ({ ir::element (handle, ir::number (0)) });

  object whole = hollow_container (body, container, source.name);
  fill_container (body, whole, container, handle, length);
  return source.copied_class ? translator::pointer_to (whole) : whole;
}

/* Likewise for any parameter.  */
object
bind_argument (translator &body, const parameter &source,
               translated_task &result, expr &own)
{

  tree type = source.type;
  if (source.untracked || source.kind == STARPU_GCC_OBJECT)
    body.refuse ("parameter '" + source.name + "' is "
                 + (source.untracked ? "untracked"
                                     : "a class that is not trivially copyable")
                 + ", and so only for the CPU");
  if (source.is_buffer ())
    return bind_buffer (body, source, result, own);
  if (source.kind == STARPU_GCC_CONSTANT)
    {
      own = ir::late_parameter (source.name, body.type_of (source.element));
      return translator::pointer_to ({ own });
    }
  if (POINTER_TYPE_P (type) && !FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type)))
    body.refuse ("parameter '" + source.name + "' refers to what is no buffer");
  if (POINTER_TYPE_P (type))
    return translator::pointer_to ({});
  if (!is_empty_record (type))
    own = ir::variable (source.name, body.type_of (type),
                        ir::storage::parameter);
  return { own };
}

expr
extent_of (translator &body, const parameter &buffer)
{
  if (buffer.mode != STARPU_GCC_WRITE || !buffer.extent || buffer.copied_class
      || !POINTER_TYPE_P (buffer.type))
    return {};
  try
    {
      expr count = ir::number (1);
      for (tree factor : *buffer.extent)
        count = count * ir::wide (body.value (factor));
      return count;
    }
  catch (const ir::refusal &)
    {
      return {};
    }
}

/* Translate SOURCE, which may gain parameters if it is to be translated
   WITH_IMPLICIT ones.  */
translated_task
translate_body (task &source, bool with_implicit)
{
  translated_task result;
  translator body;
  size_t count = source.parameters.size ();
  result.parameters.resize (count);
  implicit_parameters implicit (source, body, result);
  body.implicit = with_implicit ? &implicit : nullptr;
  body.set_position (DECL_SOURCE_LOCATION (source.function));
  body.inline_function (source.function, [&] (size_t index, tree parm) {
    body.set_position (DECL_SOURCE_LOCATION (parm));
    std::optional<object> shared
        = with_implicit ? implicit.bind (index) : std::nullopt;
    object given = shared ? *shared
                          : bind_argument (body, source.parameters[index],
                                           result, result.parameters[index]);
    /* The body may change its own copy.  */
    object own = body.make_object (TREE_TYPE (parm), name_of (parm),
                                   ir::storage::temporary);
    body.store (own, given, TREE_TYPE (parm));
    return own;
  });
  result.code.name = name_of (source.function);
  result.code.body = std::move (body.code);
  result.loops = body.loops;

  implicit.finish ();
  for (size_t i = 0; i < count; i++)
    body.frames[0].objects[source.parameters[i].decl]
        = { result.parameters[i] };
  for (const parameter &each : source.parameters)
    result.extents.push_back (extent_of (body, each));
  return result;
}

}

translated_task
translate (task &source)
{
  /* A structure whose pointers are not used is better off as a buffer.  */
  try
    {
      return translate_body (source, false);
    }
  catch (const ir::refusal &)
    {
      return translate_body (source, true);
    }
}

}

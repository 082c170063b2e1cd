/* The structure that carries a call's arguments to its implementation.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/packing.h"

#include "lowering/runtime.h"

#include "stor-layout.h"

namespace starpu_gcc
{

namespace
{

tree
slot_type (const parameter &packed)
{
  /* Words, so that nothing takes the copy for an object of the class.  */
  if (packed.copied_class)
    return build_array_type_nelts (ptr_type_node,
                                   int_size_in_bytes (packed.copied_class)
                                       / sizeof (void *));
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (packed.decl));
  return POINTER_TYPE_P (type) ? ptr_type_node : type;
}

tree
slot (tree packed, tree field)
{
  return build3 (COMPONENT_REF, TREE_TYPE (field), packed, field, NULL_TREE);
}

}

packed_arguments::packed_arguments (const task &owner)
    : m_owner (owner), m_type (make_node (RECORD_TYPE))
{
  tree chain = NULL_TREE;
  for (const parameter &each : owner.parameters)
    {
      tree field = build_decl (each.location, FIELD_DECL, DECL_NAME (each.decl),
                               slot_type (each));
      DECL_CHAIN (field) = chain;
      m_fields.push_back (chain = field);
    }
  finish_builtin_struct (m_type, "starpu_gcc_arguments", chain, NULL_TREE);
}

tree
packed_arguments::pack (tree packed, size_t index) const
{
  const parameter &source = m_owner.parameters[index];
  tree place = slot (packed, m_fields[index]);
  if (!source.copied_class)
    return assign (place, source.decl);
  return call (
      source.location, builtin_decl_explicit (BUILT_IN_MEMCPY),
      { address_of (place), source.decl, TYPE_SIZE_UNIT (TREE_TYPE (place)) });
}

tree
packed_arguments::unpack (tree pointer, size_t index) const
{
  const parameter &wanted = m_owner.parameters[index];
  tree place = slot (build_simple_mem_ref (
                         fold_convert (build_pointer_type (m_type), pointer)),
                     m_fields[index]);
  tree value = wanted.copied_class ? build_fold_addr_expr (place) : place;
  return POINTER_TYPE_P (TREE_TYPE (value))
             ? fold_convert (TREE_TYPE (wanted.decl), value)
             : value;
}

}

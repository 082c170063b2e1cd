/* The structure that carries a call's arguments to its implementation.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/packing.h"

#include "generic/cxx.h"
#include "lowering/runtime.h"

namespace starpu_gcc
{

namespace
{

tree
slot_type (const parameter &packed)
{
  /* Words, so that nothing takes the copy for an object of the class.  The last
     is the original's address.  */
  if (packed.copied_class)
    return build_array_type_nelts (
        ptr_type_node,
        int_size_in_bytes (packed.copied_class) / sizeof (void *) + 1);
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (packed.decl));
  return POINTER_TYPE_P (type) ? ptr_type_node : type;
}

/* These two are in the slot PLACE of a copied class.  */
tree
word_of (tree place, tree index)
{
  return build4 (ARRAY_REF, ptr_type_node, place, index, NULL_TREE, NULL_TREE);
}

tree
original_address (tree place)
{
  return word_of (place, TYPE_MAX_VALUE (TYPE_DOMAIN (TREE_TYPE (place))));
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
  if (owner.result ())
    {
      tree field = build_decl (DECL_SOURCE_LOCATION (owner.function),
                               FIELD_DECL, NULL_TREE, ptr_type_node);
      DECL_CHAIN (field) = chain;
      m_fields.push_back (chain = field);
    }
  finish_record (m_type, "starpu_gcc_arguments", chain);
}

tree
packed_arguments::pack (tree packed, size_t index) const
{
  const parameter &source = m_owner.parameters[index];
  tree place = slot (packed, m_fields[index]);
  if (!source.copied_class)
    return assign (place, source.decl);
  std::vector<tree> steps
      = { call (source.location, builtin_decl_explicit (BUILT_IN_MEMCPY),
                { address_of (place), source.decl,
                  TYPE_SIZE_UNIT (source.copied_class) }),
          assign (original_address (place), source.decl) };
  /* The caller's iterators belong to the original, and the caller's thread goes
     on changing their lists.  */
  for (size_t offset : cxx::iterator_lists (source.copied_class))
    steps.push_back (
        assign (word_of (place, size_int (offset / sizeof (void *))),
                null_pointer_node));
  return in_sequence (steps);
}

tree
packed_arguments::unpack (tree pointer, size_t index) const
{
  const parameter &wanted = m_owner.parameters[index];
  auto place = [&] (size_t at) {
    return slot (build_simple_mem_ref (
                     fold_convert (build_pointer_type (m_type), pointer)),
                 m_fields[at]);
  };
  auto address = [&] (size_t at) {
    return fold_convert (ptr_type_node, build_fold_addr_expr (place (at)));
  };
  tree value = wanted.copied_class ? address (index) : place (index);
  /* A vector that is passed as two arguments must stay one object, so use the
     earlier copy if both had the same address.  */
  for (size_t other = index; wanted.copied_class && other-- > 0;)
    if (tree type = m_owner.parameters[other].copied_class;
        type
        && TYPE_MAIN_VARIANT (type) == TYPE_MAIN_VARIANT (wanted.copied_class))
      value = build3 (COND_EXPR, ptr_type_node,
                      build2 (EQ_EXPR, boolean_type_node,
                              original_address (place (other)),
                              original_address (place (index))),
                      address (other), value);
  return POINTER_TYPE_P (TREE_TYPE (value))
             ? fold_convert (TREE_TYPE (wanted.decl), value)
             : value;
}

}

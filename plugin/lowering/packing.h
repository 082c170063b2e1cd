/* The structure that carries a call's arguments to its implementation.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LOWERING_PACKING_H
#define STARPU_GCC_PLUGIN_LOWERING_PACKING_H

#include "frontend/model.h"

namespace starpu_gcc
{

class packed_arguments
{
public:
  explicit packed_arguments (const task &owner);

  tree
  type () const
  {
    return m_type;
  }

  tree
  field (size_t index) const
  {
    return m_fields[index];
  }

  /* The field for the address of the result, or null.  */
  tree
  result_field () const
  {
    return m_owner.result () ? m_fields.back () : NULL_TREE;
  }

  /* Store the wrapper's parameter INDEX in PACKED, a variable of our type.  */
  tree pack (tree packed, size_t index) const;

  /* The argument INDEX for an implementation, from the structure at POINTER. */
  tree unpack (tree pointer, size_t index) const;

private:
  const task &m_owner;
  tree m_type;
  std::vector<tree> m_fields;
};

}

#endif

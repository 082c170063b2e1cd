/* The memory that an operand or a variable stands for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "lowering/storage.h"

#include "generic/cxx.h"
#include "frontend/extents.h"

// clang-format off
#include "function.h"
#include "basic-block.h"
#include "gimple-expr.h"
#include "gimplify.h"
// clang-format on

namespace starpu_gcc
{

namespace
{

tree
array_length (tree type)
{
  if (!COMPLETE_TYPE_P (type))
    return NULL_TREE;
  tree last
      = TYPE_DOMAIN (type) ? TYPE_MAX_VALUE (TYPE_DOMAIN (type)) : nullptr;
  return last ? size_binop (PLUS_EXPR,
                            fold_convert (sizetype, unshare_expr (last)),
                            size_one_node)
              : size_zero_node;
}

}

tree
size_of (tree type)
{
  return COMPLETE_TYPE_P (type) ? unshare_expr (TYPE_SIZE_UNIT (type))
                                : NULL_TREE;
}

std::optional<element_run>
elements_at (tree address, tree type)
{
  if (TREE_CODE (type) == ARRAY_TYPE)
    return element_run{ address, array_length (type),
                        size_of (TREE_TYPE (type)) };
  std::optional<cxx::container> found = cxx::as_container (type);
  if (!found)
    return {};

  auto word = [=] (size_t offset) {
    return member_value (unshare_expr (address), sizetype, offset);
  };
  element_run run{ address, found->count, size_of (found->element) };
  if (found->kind != cxx::container::array)
    run.pointer = member_value (address, ptr_type_node, found->pointer_offset);
  if (found->kind == cxx::container::vector && run.element_size)
    run.count = size_binop (
        TRUNC_DIV_EXPR,
        size_binop (MINUS_EXPR, word (found->pointer_offset + sizeof (void *)),
                    word (found->pointer_offset)),
        run.element_size);
  else if (!run.count)
    run.count = word (found->count_offset);
  return run;
}

element_run
storage_at (tree address, tree type)
{
  return elements_at (address, type)
      .value_or (element_run{ address, size_one_node, size_of (type) });
}

}

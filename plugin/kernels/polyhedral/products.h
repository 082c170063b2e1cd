/* Blocks that are matrix products, and the code for a box of one.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_PRODUCTS_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_PRODUCTS_H

#include "kernels/polyhedral/model.h"
#include "kernels/tiles.h"

namespace starpu_gcc::ir::polyhedral
{

/* For each row, column and level of depth in turn: PLACE = NEXT.  The levels
   keep their order, and so results keep their bits.  */
struct box_product
{
  /* The variables in terms of which the product's expressions are written.  */
  static expr row ();
  static expr column ();
  static expr level ();

  expr place;
  expr next;
  position where;

  /* The largest parts of NEXT that do not depend on the column, and on the
     row.  */
  std::vector<expr> row_operands{};
  std::vector<expr> column_operands{};

  /* The bytes that are packed for each column and level.  */
  int packed_bytes () const;

  /* The code for one box.  SIDES has the first and the last row, then the first
     and the last column, and then the same for the levels.  */
  statements expand (const std::vector<expr> &sides,
                     const vector_unit &unit) const;
};

struct product_match
{
  box_product product;
  /* The coordinates that are its row, its column and its level.  */
  size_t coordinates[3];
};

std::optional<product_match> match_product (const block_of_code &block);

}

#endif

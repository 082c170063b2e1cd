/* Nests that have the shape of a matrix product.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_PRODUCTS_H
#define STARPU_GCC_KERNELS_SKELETONS_PRODUCTS_H

#include "kernels/skeletons/grid.h"

namespace starpu_gcc::ir
{

/* For each row and column: BEFORE; then for each step of the depth loop, TOTAL
   = NEXT; then AFTER.  The steps keep their order, and so results keep their
   bits.  */
struct product
{
  /* The three loops, with no bodies.  */
  statement rows;
  statement columns;
  statement depth;

  statements before;
  expr total;
  expr next;
  statements after;

  /* The parts of NEXT that do not depend on the column, and on the row.  */
  std::vector<expr> row_operands;
  std::vector<expr> column_operands;

  /* NEXT, from the TOTAL so far and the values of the operands.  If that total
     is a vector, so is the result.  */
  expr step (expr so_far, const std::vector<expr> &row_values,
             const std::vector<expr> &column_values) const;

  /* CODE for the element whose iterations have the numbers ROW and COLUMN, if
     there is one.  */
  statement at (expr row, expr column, statements code) const;

  /* OPERAND in the iterations numbered INDEX and LEVEL, of its own LOOP and of
     the depth loop.  */
  expr operand_inside (expr operand, const statement &loop, expr index,
                       expr level) const;

  /* Like `operand_inside', but an INDEX past the end of LOOP is taken as its
     last iteration.  */
  expr operand_at (expr operand, const statement &loop, expr index,
                   expr level) const;
};

/* Whether OPERAND reads neighbouring elements as COUNTER goes up.  */
bool runs_along (expr operand, expr counter);

/* The last statement of BODY, with the scalars that are set before it put in
   their places; or nothing.  */
std::optional<statement> sole_assignment (const statements &body);

/* LOOP, whose outer two levels are independent, as a product.  */
std::optional<product> match_product (const statement &loop);

/* The host's code that runs the product FOUND, or runs FALLBACK for shapes that
   do not suit.  */
statement expand_product_on_cpu (const product &found, const machine &device,
                                 statements fallback);
statement expand_product_on_gpu (const product &found, const machine &device,
                                 statements fallback);

}

#endif

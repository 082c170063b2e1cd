/* The bytes that an access uses in all the iterations of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/loops.h"

namespace starpu_gcc::guards
{

namespace
{

/* An access may move by this many times its size.  Unrolled loops and arrays of
   small structures do.  */
constexpr int widest_step = 8;

/* More iterations than any loop makes, and few enough to multiply by a step. */
constexpr HOST_WIDE_INT no_limit = HOST_WIDE_INT_1 << 40;

tree
size_choice (tree condition, tree if_true, tree if_false)
{
  tree chosen = as_size (condition);
  return size_sum (
      size_product (chosen, if_true),
      size_product (fold_build2 (MINUS_EXPR, sizetype, size_one_node, chosen),
                    if_false));
}

/* The only way out of LOOP, but for exceptions and calls that do not return. */
edge
only_normal_exit (class loop *loop)
{
  edge found = nullptr;
  for (edge each : get_loop_exit_edges (loop))
    if (!(each->flags & EDGE_EH) && EDGE_COUNT (each->dest->succs) > 0
        && std::exchange (found, each))
      return nullptr;
  return found;
}

/* How many times BLOCK, which each iteration of LOOP passes, runs; or null.  */
tree
count_runs (class loop *loop, basic_block block)
{
  edge exit = only_normal_exit (loop);
  tree_niter_desc found;
  if (!exit
      || !number_of_iterations_exit_assumptions (loop, exit, &found, nullptr))
    return NULL_TREE;
  tree repeats = fold_build2 (MIN_EXPR, sizetype, as_size (found.niter),
                              size_int (no_limit));
  repeats = size_choice (found.may_be_zero, size_zero_node, repeats);
  /* A vectorised loop's count holds only under an assumption.  */
  repeats = size_choice (found.assumptions, repeats, size_int (no_limit));
  return dominated_by_p (CDI_DOMINATORS, exit->src, block)
             ? size_sum (repeats, size_one_node)
             : repeats;
}

}

std::optional<use>
widen (const use &access, basic_block block, class loop *loop)
{
  affine_iv motion;
  if (!expr_invariant_in_loop_p (loop, access.size)
      || !simple_iv (loop, loop, access.base, &motion, true))
    return {};
  use all = access;
  all.base = as_size (motion.base);
  if (integer_zerop (motion.step))
    return all;

  tree step = as_size (motion.step);
  bool is_constant = TREE_CODE (step) == INTEGER_CST;
  bool goes_down = is_constant && tree_int_cst_sign_bit (step);
  if (goes_down)
    step = fold_build1 (NEGATE_EXPR, sizetype, step);
  if (!is_constant || !tree_fits_uhwi_p (access.size)
      || tree_to_uhwi (step) > widest_step * tree_to_uhwi (access.size))
    return {};
  tree runs = count_runs (loop, block);
  if (!runs)
    return {};

  tree span = size_product (
      fold_build2 (MINUS_EXPR, sizetype, runs, size_one_node), step);
  all.size
      = size_product (size_sum (span, access.size),
                      fold_build2 (MIN_EXPR, sizetype, runs, size_one_node));
  if (goes_down)
    all.base = fold_build2 (MINUS_EXPR, sizetype, all.base, span);
  return all;
}

}

/* Choosing the order of the loops that run some blocks.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_ORDERING_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_ORDERING_H

#include "kernels/polyhedral/bands.h"

namespace starpu_gcc::ir::polyhedral
{

/* One dimension of a block's schedule: a loop, or a constant that puts it in a
   sequence.  */
struct schedule_level
{
  polynomial value;
  /* Whether no dependence crosses the loop, once those outside it stand
     still.  */
  bool is_independent = false;
};

/* The schedule of each block.  Instances run in the lexicographic order of
   their levels' values.  */
using loop_order = std::map<size_t, std::vector<schedule_level>>;

/* The best innermost loop of a band, for a core.  */
struct innermost_choice
{
  size_t loop;
  /* Whether the loop is free of recurrences, but moves through some array by
     more than an element.  Its tiles should then be short.  */
  bool is_jammed;
  /* If set, the loop is free of recurrences only along the diagonals that it
     makes with the loop PARTNER.  */
  std::optional<size_t> partner{};
};

innermost_choice choose_innermost (const model &nest, const group &blocks,
                                   const dependence_graph &graph,
                                   const std::vector<member> &band,
                                   const std::vector<member> &fixed);

/* An order for BLOCKS within one tile of BAND, whose innermost loops suit a
   core's vectors and pipelines.  */
loop_order order_for_core (const model &nest, const group &blocks,
                           const dependence_graph &graph,
                           const std::vector<member> &band);

/* An order for all of BLOCKS with one sequential loop outermost, and parallel
   ones next; or nothing.  */
std::optional<loop_order> order_for_device (const model &nest,
                                            const group &blocks,
                                            const dependence_graph &graph,
                                            const std::vector<member> &band);

}

#endif

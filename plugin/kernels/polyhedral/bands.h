/* Asking isl's scheduler for bands, and what is known of their members.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_POLYHEDRAL_BANDS_H
#define STARPU_GCC_KERNELS_POLYHEDRAL_BANDS_H

#include "kernels/polyhedral/model.h"

namespace starpu_gcc::ir::polyhedral
{

/* One loop of a schedule: for each block in it, the affine number of the
   iteration that an instance is in.  */
using member = std::map<size_t, polynomial>;

/* A step from one instance of a block to another, with a number for each
   coordinate.  */
using direction = std::vector<int64_t>;

/* The outermost loops of a schedule for BLOCKS, along none of which a
   dependence of GRAPH goes backwards. They may therefore be in any order, and
   be tiled.  */
std::vector<member> find_band (const model &nest, const group &blocks,
                               const dependence_graph &graph);

/* A nest may go along the diagonals of its table, as by the length of an
   interval.  Where a loop of BAND may be replaced by its difference from
   another, so as to go along one subscript of what BLOCKS write, do so.  */
void straighten (const model &nest, const group &blocks,
                 const dependence_graph &graph, std::vector<member> &band);

/* Those dependences of GRAPH among BLOCKS that stay within one iteration of
   LOOP.  */
dependence_graph within (const model &nest, const group &blocks,
                         const dependence_graph &graph, const member &loop);

/* Whether all the dependences among BLOCKS stay within one iteration of
   LOOP.  */
bool is_independent (const model &nest, const group &blocks,
                     const dependence_graph &graph, const member &loop);

/* How many of the coordinates of BLOCK are settled by the iterations of
   LOOPS.  */
size_t rank_of (const model &nest, size_t block,
                const std::vector<member> &loops);

/* The step that an instance of BLOCK takes as LOOP advances while OTHERS, and
   any further loops, are held fixed.  The result is nothing if there is no such
   step.  */
std::optional<direction> direction_of (const model &nest, size_t block,
                                       const member &loop,
                                       std::vector<member> others);

/* How many elements PLACE moves by with STEP, if that is constant.  */
std::optional<int64_t> stride_along (expr place, const direction &step);

}

#endif

/* Sharing out a band's iterations among work-items.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_GRID_H
#define STARPU_GCC_KERNELS_SKELETONS_GRID_H

#include "kernels/schedule.h"

namespace starpu_gcc::ir
{

/* On a GPU, a group has this many work-items.  On a CPU it has one.  */
constexpr int64_t gpu_group_size = 256;

/* The most groups that a launch has on each axis.  CUDA allows more on the
   first axis, and exactly this many on the others.  */
constexpr int64_t most_groups_on_first_axis = int64_t{ 1 } << 22;
constexpr int64_t most_groups_on_other_axes = 65535;

/* Every OpenCL device gives a group this much shared memory, and CUDA more.  */
constexpr size_t shared_bytes_limit = 32768;

/* How much shared memory the kernel with BODY takes.  */
size_t shared_bytes (const statements &body);

/* Whether LIST has a loop that may have more than a few iterations.  */
bool has_long_loop (const statements &list);

expr global_id (int axis);
expr local_id (int axis);
expr group_id (int axis);

/* The shape of a launch.  */
struct grid
{
  /* For each axis, fastest first.  The numbers of groups are variables of the
     host or constants, and those of work-items are constants.  */
  std::vector<expr> groups;
  std::vector<expr> items;

  /* The number of groups, this group's number, and this work-item's number in
     its group, each flattened over all axes.  */
  expr group_count () const;
  expr group_number () const;
  expr number_in_group () const;
};

/* A variable called NAME, which HOST sets to VALUE; or VALUE if that is as
   simple.  */
expr on_host (const std::string &name, expr value, statements &host);

/* Change the loops of the band of NEST so that each work-item does its share,
   in MOST_GROUPS groups at most if that is not null.  On a GPU there is one
   for each WIDTH iterations of the fastest loop.  What the host has to
   compute is appended to HOST.  */
grid share_out (statement &nest, const machine &device, expr most_groups,
                int64_t width, statements &host);

/* A launch of BODY, which does what SUMMARY says for the code at WHERE.  */
statement launch (const grid &shape, statements body, position where,
                  const std::string &summary);
statement launch (const grid &shape, statements body, position where,
                  const kernel &described);

statement barrier ();

/* The band of the statement NEST, sorted for coalescing: the dimension in which
   neighbouring work-items should differ comes first.  */
std::vector<dimension> by_coalescing (const statement &nest);

/* Have LOOP run only every STRIDE iterations, from the one numbered FIRST.
   Neither is over 2^30.  Its
   body then starts by setting the old counter.  */
void interleave (statement &loop, expr first, expr stride);

/* The distance in elements by which PLACE moves when COUNTER goes up by one, if
   that is a constant wherever its subscripts do not wrap around.  */
std::optional<int64_t> stride_of (expr place, expr counter);

/* The condition under which PLACE moves to the next element with each iteration
   of LOOP, or null.  LOOP must count up by one, and run at least once.  */
expr is_contiguous (expr place, const statement &loop);

}

#endif

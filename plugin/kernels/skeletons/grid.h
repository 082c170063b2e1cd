/* Sharing out a band's iterations among work-items.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SKELETONS_GRID_H
#define STARPU_GCC_KERNELS_SKELETONS_GRID_H

#include "kernels/schedule.h"

namespace starpu_gcc::ir
{

/* What skeletons know of the device and of the call.  */
struct machine
{
  device_kind kind;
  /* How many cores or multiprocessors it has.  */
  expr units;
  /* How many elements each of the task's buffers has.  */
  expr_map lengths;
};

/* On a GPU, a group has this many work-items.  On a CPU it has one.  */
constexpr int64_t gpu_group_size = 256;

expr global_id (int axis);
expr local_id (int axis);
expr group_id (int axis);

/* The shape of a launch.  */
struct grid
{
  /* For each axis, fastest first; variables of the host, or constants.  */
  std::vector<expr> groups;
  std::vector<expr> items;

  /* These count through all axes.  */
  expr group_count () const;
  expr group_number () const;
  expr number_in_group () const;
};

/* A variable called NAME, which HOST sets to VALUE; or VALUE if that is as
   simple.  */
expr on_host (const std::string &name, expr value, statements &host);

/* Change the loops of the band of NEST so that each work-item does its share,
   in MOST_GROUPS groups at most if that is not null.  What the host has to
   compute is appended to HOST.  */
grid share_out (statement &nest, const machine &device, expr most_groups,
                statements &host);

/* A launch of BODY, which does what SUMMARY says for the code at WHERE.  */
statement launch (const grid &shape, statements body, position where,
                  const std::string &summary);

statement barrier ();

/* How far apart the elements are that PLACE is for COUNTER and the next, if
   that is a constant.  */
std::optional<int64_t> stride_of (expr place, expr counter);

}

#endif

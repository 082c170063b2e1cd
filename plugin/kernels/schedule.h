/* Choosing the loops that become kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_SCHEDULE_H
#define STARPU_GCC_KERNELS_SCHEDULE_H

#include "kernels/dependences.h"

namespace starpu_gcc::ir
{

/* A CPU wants few work-items that do much, and a GPU many that do little.  The
   host is a CPU that runs native code, with no driver between.  */
enum class device_kind
{
  cpu,
  gpu,
  host
};

/* A GPU reserves a kernel's private memory for all the work-items that it could
   hold at once, however few there are: 270 MB on an H100 for this many bytes.
   CUDA has set that much aside anyway.  */
constexpr size_t gpu_private_bytes_limit = 1024;

/* What passes know of the device and of the call.  */
struct machine
{
  device_kind kind;
  /* Whether loops are to be written with vector types, as its compiler would
     not do so itself.  */
  bool has_lanes;
  /* How many cores or multiprocessors it has.  */
  expr units;
  /* How many elements each of the task's buffers has.  */
  expr_map lengths;
  /* A nest that runs fewer statements than this is not worth a launch.  */
  expr small_nest;
};

/* A loop whose iterations are shared out among work-items.  */
struct dimension
{
  expr counter;
  /* An upper bound on the trip count, which the host can compute.  */
  expr most_trips;
  /* Whether it is meant for the slowest axis, whatever its accesses.  */
  bool is_slowest = false;
};

struct parallel_nest
{
  /* Outermost first.  Whatever is beside one of the inner ones only sets
     variables, so that each work-item may do it again.  */
  std::vector<dimension> band;
  std::vector<reduction> reductions;

  /* Whether an iteration may set a scalar that is read afterwards.  */
  bool has_results = false;

  /* An iteration's own arrays and records that a GPU has no room for.  */
  expr_set large_privates{};

  /* These are set if the iterations walk along rows.  ROW_SCHEDULE is the outer
     loop's body, with nests for the loops along a row.  ROW_LENGTH bounds the
     length of a row.  For sparse rows, whose lengths depend on the data, it is
     only a guess at the mean length.  */
  statements row_schedule{};
  expr row_length{};
  bool has_sparse_rows = false;

  /* If the first long loop in the outer one's body does nothing but accumulate:
     its counter, and its reductions.  */
  expr inner_counter{};
  std::vector<reduction> inner_reductions{};
};

struct schedule
{
  /* The task's body, with nests in place of the parallel loops.  */
  statements body;
  /* The condition that each call must meet to use this schedule.  */
  expr condition;
  /* By their locations, the loops that are in a band.  */
  std::map<uint64_t, verdict> parallel_loops;
  /* The loops that isl has given another order, by their locations, each with a
     description of the new order.  */
  std::map<uint64_t, std::string> rescheduled_loops;
};

schedule make_schedule (const statements &body, const machine &device);

/* The loop of the band of NEST, a statement, that has COUNTER.  */
statement &band_loop (statement &nest, expr counter);

}

#endif

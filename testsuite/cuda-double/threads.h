/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What CUDA source that is compiled for the host needs of the double.  */

#ifndef CUDA_DOUBLE_THREADS_H
#define CUDA_DOUBLE_THREADS_H

#include <cstddef>
#include <cstdint>

namespace fake_cuda
{

struct triple
{
  unsigned x, y, z;
};

/* Those of the thread that is running.  The double's lock guards them.  */
extern triple thread_index, block_index, block_size, grid_size;

constexpr unsigned warp_size = 32;

void synchronize_block ();

/* Wait for the lanes in MASK, and return the VALUE that LANE gave.  */
uint64_t exchange_in_warp (unsigned mask, uint64_t value, unsigned lane);

unsigned current_lane ();

struct kernel_parameter
{
  size_t size;
  bool is_pointer;
};

struct host_kernel
{
  const char *name;
  /* Does the work of one thread.  */
  void (*run) (void **arguments);
  size_t parameter_count;
  const kernel_parameter *parameters;
  /* Where its __shared__ variables are, among others.  */
  char *shared_begin;
  char *shared_end;
};

/* Make KERNEL what any library's kernel of that name runs.  */
void add_host_kernel (const host_kernel &kernel);

void run_grid (const host_kernel &kernel, triple grid, triple block,
               void **arguments);

/* If a test sets this, it hears of each grid, and says whether to run it.  */
extern bool (*grid_filter) (triple grid);

} // namespace fake_cuda

#endif

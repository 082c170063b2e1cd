/* SPDX-License-Identifier: GPL-3.0-or-later */

/* In place of ThreadSanitizer's library, for kernels that run on the CUDA
   double: compare the device addresses of adjacent lanes.  A warp runs in step,
   so the Nth times that its lanes run one instruction make one request.  */

#include "allocations.h"
#include "threads.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

using namespace fake_cuda;

namespace
{

struct instruction
{
  ptrdiff_t size;
  std::vector<std::vector<const char *>> addresses_by_thread;
};

/* Of the block that is running, by their place in the code.  */
std::map<const void *, instruction> instructions;
triple recorded_block;

/* Pairs of lanes.  A pair at one address is in neither count.  */
long neighbouring;
long apart;

void
compare_lanes (const std::vector<const char *> &left,
               const std::vector<const char *> &right, ptrdiff_t size)
{
  for (size_t turn = 0; turn < std::min (left.size (), right.size ()); turn++)
    if (ptrdiff_t distance = std::abs (right[turn] - left[turn]))
      (distance == size ? neighbouring : apart)++;
}

void
finish_block ()
{
  for (const auto &[place, each] : instructions)
    for (size_t thread = 1; thread < each.addresses_by_thread.size (); thread++)
      if (thread % warp_size != 0)
        compare_lanes (each.addresses_by_thread[thread - 1],
                       each.addresses_by_thread[thread], each.size);
  instructions.clear ();
}

void
record (const void *place, const char *address, ptrdiff_t size)
{
  if (!is_device_memory (address))
    return;
  if (memcmp (&recorded_block, &block_index, sizeof block_index) != 0)
    finish_block ();
  recorded_block = block_index;

  size_t thread
      = thread_index.x
        + block_size.x * (thread_index.y + block_size.y * thread_index.z);
  instruction &found = instructions[place];
  found.size = size;
  if (found.addresses_by_thread.size () <= thread)
    found.addresses_by_thread.resize (thread + 1);
  found.addresses_by_thread[thread].push_back (address);
}

long launches;
long most_blocks;

bool
count_grid (triple grid)
{
  launches++;
  most_blocks = std::max (most_blocks, long{ grid.x } * grid.y * grid.z);
  return false;
}

} // namespace

/* Print the counts since the last call.  */
extern "C" void
print_accesses (const char *task)
{
  finish_block ();
  printf ("accesses %s %ld %ld\n", task, neighbouring, apart);
  neighbouring = apart = 0;
}

/* From now on, count grids and do not run them.  */
extern "C" void
count_grids (const char *)
{
  grid_filter = count_grid;
}

/* Print how many there were since the last call, and the largest one's size.  */
extern "C" void
print_grids (const char *task)
{
  printf ("grids %s %ld %ld\n", task, launches, most_blocks);
  launches = most_blocks = 0;
}

#define HOOK(name, size, ...)                                                  \
  extern "C" void __tsan_##name (const char *address, ##__VA_ARGS__)           \
  {                                                                            \
    record (__builtin_return_address (0), address, size);                      \
  }
#define HOOKS(size) HOOK (read##size, size) HOOK (write##size, size)

HOOKS (1)
HOOKS (2)
HOOKS (4)
HOOKS (8)
HOOKS (16)
HOOK (read_range, size, size_t size)
HOOK (write_range, size, size_t size)

extern "C" void
__tsan_init ()
{
}

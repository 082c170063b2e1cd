/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Running a grid.  Blocks run one after another, and so do a block's threads,
   in a plain loop on a fiber.  A thread that has to wait keeps that fiber, and
   another one goes on with the loop.  Both orders are backwards, to expose a
   kernel that depends on them.  */

#include "threads.h"

#include "call.h"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>
#include <ucontext.h>
#include <vector>

namespace fake_cuda
{
triple thread_index, block_index, block_size, grid_size;
bool (*grid_filter) (triple);
}

using namespace fake_cuda;

namespace
{

/* For __builtin_setjmp.  swapcontext would make system calls.  */
struct context
{
  void *registers[5];
};

enum class state
{
  finished,
  ready,
  awaits_block,
  awaits_warp
};

struct waiting_thread
{
  state now = state::finished;
  context *fiber = nullptr;
  unsigned mask = 0;
  unsigned source_lane = 0;
  uint64_t offered = 0;
  uint64_t received = 0;
};

struct scheduler
{
  context own;
  context *running = nullptr;
  std::vector<context *> idle;

  const host_kernel *kernel = nullptr;
  void **arguments = nullptr;
  unsigned unstarted = 0;
  unsigned current = 0;
  unsigned waiting = 0;
  std::vector<waiting_thread> threads;
};

/* AddressSanitizer would take these jumps for exits from its one stack.  */
__attribute__ ((noinline, no_sanitize_address)) void
jump_to (context &to)
{
  __builtin_longjmp (to.registers, 1);
}

__attribute__ ((noipa, no_sanitize_address)) void
switch_to (context &to, context &from)
{
  void (*volatile jump) (context &) = jump_to;
  if (__builtin_setjmp (from.registers) == 0)
    jump (to);
}

void
become (scheduler &all, unsigned thread)
{
  all.current = thread;
  thread_index = { thread % block_size.x, thread / block_size.x % block_size.y,
                   thread / block_size.x / block_size.y };
}

void
run_fiber ()
{
  for (scheduler &all = the<scheduler> ();;)
    {
      while (all.unstarted > 0)
        {
          become (all, --all.unstarted);
          all.kernel->run (all.arguments);
        }
      all.idle.push_back (all.running);
      switch_to (all.own, *all.running);
    }
}

__attribute__ ((noipa, no_sanitize_address)) void
start_fiber (scheduler &all)
{
  /* A thread may have 512 KiB of locals.  */
  constexpr size_t stack_size = size_t{ 576 } << 10;
  ucontext_t start;
  getcontext (&start);
  start.uc_stack.ss_size = stack_size;
  start.uc_stack.ss_sp
      = mmap (nullptr, stack_size, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start.uc_stack.ss_sp == MAP_FAILED)
    misuse ("no memory for a thread's stack");
  start.uc_link = nullptr;
  makecontext (&start, run_fiber, 0);
  all.running = new context;
  if (__builtin_setjmp (all.own.registers) == 0)
    setcontext (&start);
}

void
resume (scheduler &all, context *fiber)
{
  all.running = fiber;
  switch_to (*fiber, all.own);
}

void
suspend (scheduler &all, state reason)
{
  waiting_thread &self = all.threads[all.current];
  self.now = reason;
  self.fiber = all.running;
  all.waiting++;
  switch_to (all.own, *all.running);
}

/* Finish the exchange that THREAD waits in, if all of its lanes have come.  */
bool
release_warp (scheduler &all, unsigned thread)
{
  unsigned first = thread - thread % warp_size;
  unsigned mask = all.threads[thread].mask;
  waiting_thread *lanes[warp_size] = {};
  for (unsigned i = 0; i < warp_size && first + i < all.threads.size (); i++)
    if (waiting_thread &each = all.threads[first + i];
        (mask >> i & 1) && each.now != state::finished)
      {
        if (each.now != state::awaits_warp || each.mask != mask)
          return false;
        lanes[i] = &each;
      }

  constexpr uint64_t garbage = ~uint64_t{ 0 };
  for (waiting_thread *each : lanes)
    if (each)
      {
        const waiting_thread *source = lanes[each->source_lane];
        each->received = source ? source->offered : garbage;
        each->now = state::ready;
      }
  return true;
}

/* Make some threads ready, when each one waits or has finished.  */
void
release (scheduler &all)
{
  bool any_in_warp = false;
  bool released = false;
  for (unsigned i = 0; i < all.threads.size (); i++)
    if (all.threads[i].now == state::awaits_warp)
      {
        any_in_warp = true;
        released |= release_warp (all, i);
      }
  if (any_in_warp && !released)
    misuse ("a lane in a shuffle's mask never comes to it");
  if (!any_in_warp)
    for (waiting_thread &each : all.threads)
      if (each.now == state::awaits_block)
        each.now = state::ready;
}

/* The result is whether any thread waited.  */
bool
run_block (scheduler &all)
{
  for (all.unstarted = all.threads.size (); all.unstarted > 0;)
    if (all.idle.empty ())
      start_fiber (all);
    else
      {
        context *fiber = all.idle.back ();
        all.idle.pop_back ();
        resume (all, fiber);
      }

  bool waited = all.waiting > 0;
  while (all.waiting > 0)
    {
      release (all);
      for (unsigned i = all.threads.size (); i-- > 0;)
        if (waiting_thread &each = all.threads[i]; each.now == state::ready)
          {
            each.now = state::finished;
            all.waiting--;
            become (all, i);
            resume (all, each.fiber);
          }
    }
  return waited;
}

} // namespace

void
fake_cuda::synchronize_block ()
{
  suspend (the<scheduler> (), state::awaits_block);
}

unsigned
fake_cuda::current_lane ()
{
  return the<scheduler> ().current % warp_size;
}

uint64_t
fake_cuda::exchange_in_warp (unsigned mask, uint64_t value, unsigned lane)
{
  if (!(mask >> current_lane () & 1))
    misuse ("a lane is not in its own shuffle's mask");
  scheduler &all = the<scheduler> ();
  waiting_thread &self = all.threads[all.current];
  self.mask = mask;
  self.offered = value;
  self.source_lane = lane;
  suspend (all, state::awaits_warp);
  return self.received;
}

void
fake_cuda::run_grid (const host_kernel &kernel, triple grid, triple block,
                     void **arguments)
{
  if (grid_filter && !grid_filter (grid))
    return;
  scheduler &all = the<scheduler> ();
  all.kernel = &kernel;
  all.arguments = arguments;
  all.threads.assign (size_t{ block.x } * block.y * block.z, {});
  grid_size = grid;
  block_size = block;

  /* A block without barriers has little use for shared memory.  */
  bool may_share = true;
  for (unsigned z = grid.z; z-- > 0;)
    for (unsigned y = grid.y; y-- > 0;)
      for (unsigned x = grid.x; x-- > 0;)
        {
          if (may_share)
            std::fill (kernel.shared_begin, kernel.shared_end, '\xff');
          block_index = { x, y, z };
          may_share = run_block (all);
        }
}

/* Collecting short calls, to hand them to StarPU many at a time.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "batches.h"

#include "arena.h"
#include "call.h"
#include "clock.h"
#include "host-step.h"
#include "idleness.h"
#include "segments.h"
#include "waves.h"
#include "observation/calls.h"

#include <deque>
#include <random>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* A batch sees no parallelism past its own calls, and each has them all in
   memory.  */
constexpr size_t most_calls_for_worker = 1024;
constexpr size_t most_calls = 16384;
constexpr size_t most_bytes = size_t{ 2 } << 20;

/* The caller gets no further ahead of the workers than this.  */
constexpr size_t most_closed_batches = 2;

/* How long the open batch collects calls while none runs.  */
constexpr float collecting_time = 100 * microsecond;

/* What a batch costs, which it must win back.  */
constexpr float cost_of_batch = 3 * microsecond;
constexpr float cost_of_handover = 20 * microsecond;

/* After a batch that did not, calls run in the caller for this many times its
   cost, and twice as long after each further one.  */
constexpr float serial_factor = 50;
constexpr float longest_serial_time = 128 * millisecond;

/* Tiny calls that share cache lines are slow side by side, which makes their
   batches seem to pay.  So now and then the caller times some by itself.  */
constexpr float longest_contended_call = 4 * microsecond;
constexpr float work_between_trials = 50 * millisecond;
constexpr float trial_time = 64 * microsecond;

/* As far as the limit on memory goes, a batch takes at least this much, since
   each call that is not in one looks at them all.  */
constexpr size_t least_bytes = size_t{ 256 } << 10;

class batch : public pooled_activity<batch>
{
public:
  planned_calls work;
  access_log log;
  arena arguments;
  ticks opened = 0;

  /* The calls outside batches that it follows.  */
  std::vector<ticket> prerequisites;

  /* A task that does nothing, and is submitted when the batch ends.  */
  starpu_task *end_marker = nullptr;

  bool
  is_held_up ()
  {
    while (!prerequisites.empty () && prerequisites.back ().finished ())
      prerequisites.pop_back ();
    return !prerequisites.empty ();
  }
};

/* Why a batch is closed.  */
enum class closing
{
  /* The caller goes on with other things while it runs.  */
  overlapped,
  /* The caller has nothing else to do, and may run it.  */
  awaited,
  full
};

/* Workers take the mutex too.  It comes after the runtime's lock.  */
struct batch_queue
{
  lease_mutex mutex;
  batch *open = nullptr;
  std::deque<batch *> closed;
  bool first_is_running = false;

  unsigned workers = 1;
  bool erratic = false;
  std::minstd_rand chance;
  float last_serial_time = 0;
  float work_since_trial = 0;

  /* For a look without the mutex.  */
  alignas (64) std::atomic<size_t> count{ 0 };
  std::atomic<bool> is_stalled{ false };
  std::atomic<float> serial_advice{ 0 };
  /* When the open batch was opened, if it is the only one, or else 0.  */
  std::atomic<ticks> waiting_since{ 0 };
};

batch_queue &queue = *new batch_queue;

using queue_guard = std::unique_lock<lease_mutex>;

void
submit_marker (starpu_task *marker)
{
  int status = starpu_task_submit (marker);
  STARPU_CHECK_RETURN_VALUE (status, "starpu_task_submit");
}

bool
is_trial_due (const batch &closed)
{
  float work = closed.work.plan.work;
  if (work
      < longest_contended_call * static_cast<float> (closed.log.call_count ()))
    queue.work_since_trial += work;
  if (queue.work_since_trial < work_between_trials)
    return false;
  queue.work_since_trial = 0;
  return true;
}

void
judge (const batch &judged, closing reason)
{
  const batch_plan &plan = judged.work.plan;

  float cost
      = cost_of_batching (judged.log.call_count (), judged.log.access_count ())
        + (reason == closing::awaited ? cost_of_batch : cost_of_handover);
  float gain = plan.work - plan.duration;
  /* Even a chain pays if it runs beside the caller's own work.  */
  if (reason == closing::overlapped)
    gain
        = std::max (gain, std::min (plan.work, nanoseconds_since (judged.opened)
                                                   - 2 * cost));
  queue.last_serial_time
      = gain > cost ? 0
                    : std::min (std::max (serial_factor * cost,
                                          2 * queue.last_serial_time),
                                longest_serial_time);
  queue.serial_advice = std::max (queue.last_serial_time,
                                  is_trial_due (judged) ? trial_time : 0);
}

void end_first_batch ();

void
start_first_if_ready (bool caller_helps = false)
{
  if (queue.first_is_running || queue.closed.empty ())
    return;
  /* A task that ends from now on will try again.  */
  queue.is_stalled = true;
  batch &first = *queue.closed.front ();
  if (first.is_held_up ())
    return;
  queue.is_stalled = false;
  queue.first_is_running = true;
  start_waves (first.work, end_first_batch, caller_helps);
}

void
close_open (closing reason)
{
  if (!queue.open)
    return;
  batch &closed = *std::exchange (queue.open, nullptr);
  queue.waiting_since = 0;
  closed.log.plan (queue.workers, closed.work.plan);
  judge (closed, reason);
  queue.closed.push_back (&closed);
  start_first_if_ready (reason == closing::awaited);
}

bool
has_collected_enough (ticks opened)
{
  return opened != 0 && nanoseconds_since (opened) > collecting_time;
}

void
end_first_batch ()
{
  queue_guard guard (queue.mutex);
  batch &ended = *queue.closed.front ();
  queue.closed.pop_front ();
  queue.first_is_running = false;
  submit_marker (ended.end_marker);
  wake_workers ();
  start_first_if_ready ();
  if (queue.closed.empty () && queue.open)
    {
      queue.waiting_since = queue.open->opened;
      if (has_collected_enough (queue.open->opened))
        close_open (closing::overlapped);
    }
  --queue.count;
  guard.unlock ();
  ended.finish ();
}

void
open_batch (site where)
{
  batch &opened = batch::create (where);
  charge (least_bytes);
  opened.work.calls.clear ();
  opened.log.clear ();
  opened.arguments.clear ();
  opened.prerequisites.clear ();

  /* So that the program's own starpu_task_wait_for_all covers the batch.  */
  opened.end_marker = starpu_task_create ();
  starpu_task *follower = starpu_task_create ();
  starpu_task_declare_deps_array (follower, 1, &opened.end_marker);
  submit_marker (follower);

  opened.opened = read_ticks ();
  queue.open = &opened;
  ++queue.count;
  if (queue.closed.empty ())
    queue.waiting_since = opened.opened;
}

/* The newest closed batch that a use of RANGE must follow, or null.  */
batch *
find_closed_conflict (byte_range range, bool writes)
{
  for (auto each = queue.closed.rbegin (); each != queue.closed.rend (); ++each)
    if ((*each)->log.conflicts_with (range, writes))
      return *each;
  return nullptr;
}

bool
has_conflict (byte_range range, bool writes)
{
  return (queue.open && queue.open->log.conflicts_with (range, writes))
         || find_closed_conflict (range, writes);
}

void
log_access (batch &open, byte_range range, bool writes, bool unready)
{
  if (open.log.add_access (range, writes) && unready)
    segments.for_each_in (range, [&] (segment &part) {
      part.history.collect (open.prerequisites, writes, false);
    });
}

/* Whether the call ADDED must read its CONSTANT when it runs, not now.  */
bool
is_written_meanwhile (const short_buffer &constant, const short_call &added)
{
  bool written = has_conflict (constant.range, false);
  for (const short_buffer &other : added.buffers)
    written |= other.writes && other.range.overlaps (constant.range);
  segments.for_each_in (constant.range, [&] (segment &part) {
    written |= part.history.has_writer (false);
  });
  return written;
}

bool
gets_private_copy (const short_buffer &buffer)
{
  return buffer.parameter->mode == STARPU_GCC_REDUCE
         && buffer.range.size () <= largest_short_reduction;
}

void
record (batch &open, const starpu_gcc_task &task, const short_call &added,
        bool unready)
{
  static auto &merges = *new std::vector<private_copy>;
  void *packed = open.arguments.copy (added.packed, task.arguments_size,
                                      task.arguments_alignment);
  for (const short_buffer &buffer : added.buffers)
    {
      const starpu_gcc_parameter &parameter = *buffer.parameter;
      byte_range range = buffer.range;
      if (parameter.kind == STARPU_GCC_CONSTANT
          && !is_written_meanwhile (buffer, added))
        {
          set_pointer (packed, parameter,
                       open.arguments.copy (range.pointer (), range.size (),
                                            parameter.element_alignment));
          continue;
        }
      if (gets_private_copy (buffer))
        {
          void *room
              = open.arguments.allocate (range.size (), private_alignment);
          merges.push_back (privatize_in (room, buffer, packed));
          range = byte_range::of (room, range.size ());
        }
      log_access (open, range, buffer.writes, unready);
    }
  open.work.calls.push_back (
      { added.implementation, packed, added.estimate, added.where,
        next_stamp (), surroundings::of_this_thread (),
        observation::on () ? observation::make_call (task, added) : nullptr });
  open.log.end_call (queue.erratic
                         ? static_cast<float> (queue.chance () % 100000)
                         : added.expected);

  auto merge = merges.begin ();
  for (size_t i = 0; merge != merges.end (); i++)
    if (const short_buffer &buffer = added.buffers.first[i];
        gets_private_copy (buffer))
      {
        open.log.add_access (byte_range::of (merge->copy, buffer.range.size ()),
                             false);
        log_access (open, buffer.range, true, unready);
        open.work.calls.push_back (
            { nullptr,
              open.arguments.copy (&*merge, sizeof *merge,
                                   alignof (private_copy)),
              nullptr,
              added.where,
              {},
              {} });
        open.log.end_call (static_cast<float> (merge++->count));
      }
  merges.clear ();
}

/* Wait for the first batches until at most KEPT are closed.  */
void
await_batches (runtime_lock &lock, size_t kept)
{
  for (;;)
    {
      queue_guard guard (queue.mutex);
      start_first_if_ready ();
      if (queue.closed.size () <= kept || !queue.first_is_running)
        return;
      /* Other threads may go on adding batches.  */
      bool is_last = queue.closed.size () == kept + 1;
      ticket first = queue.closed.front ()->current ();
      guard.unlock ();
      lock.unlock ();
      /* The workers may all have long tasks.  */
      do
        if (!waves_have_help ())
          help_with_waves ();
      while (!await_briefly (first));
      lock.lock ();
      if (is_last)
        return;
    }
}

}

void
prepare_batches (bool erratic)
{
  queue_guard guard (queue.mutex);
  queue.workers = starpu_cpu_worker_get_count ();
  queue.erratic = erratic;
  prepare_waves (queue.workers);
}

void
abandon_batches ()
{
  queue_guard guard (queue.mutex);
  queue.open = nullptr;
  queue.closed.clear ();
  queue.first_is_running = queue.is_stalled = false;
  queue.count = 0;
  queue.waiting_since = 0;
}

bool
any_batch ()
{
  return queue.count > 0;
}

bool
nothing_but_batches_pending ()
{
  /* In this order: a batch is counted out before it finishes.  */
  size_t pending = pending_count ();
  return pending == queue.count;
}

bool
batches_are_held_up ()
{
  queue_guard guard (queue.mutex);
  return (queue.open && queue.open->is_held_up ())
         || std::any_of (queue.closed.begin (), queue.closed.end (),
                         [] (batch *each) { return each->is_held_up (); });
}

bool
conflicts_with_batches (byte_range range, bool writes)
{
  if (!any_batch ())
    return false;
  queue_guard guard (queue.mutex);
  return has_conflict (range, writes);
}

void
add_to_batch (const starpu_gcc_task &task, const short_call &added,
              bool unready)
{
  queue_guard guard (queue.mutex);
  /* Calls that are ready should not wait for what this one does.  */
  if (unready && queue.open && !queue.open->is_held_up ())
    close_open (closing::overlapped);
  if (!queue.open)
    open_batch (added.where);
  batch &open = *queue.open;
  size_t bytes_before = open.arguments.used ();
  record (open, task, added, unready);
  charge (open.arguments.used () - bytes_before + 2 * sizeof (batched_call)
          + added.buffers.size () * sizeof (short_buffer));

  size_t count = open.log.call_count ();
  if (count >= std::min (most_calls,
                         most_calls_for_worker * std::max (queue.workers, 2U))
      || open.arguments.used () >= most_bytes)
    close_open (closing::full);
  else if (queue.erratic ? queue.chance () % 8 == 0
                         : has_collected_enough (queue.waiting_since))
    close_open (closing::overlapped);
}

void
close_batch ()
{
  if (!any_batch ())
    return;
  queue_guard guard (queue.mutex);
  close_open (closing::overlapped);
}

void
limit_batches (runtime_lock &lock)
{
  if (queue.count <= most_closed_batches + 1)
    return;
  ticks start = read_ticks ();
  await_batches (lock, most_closed_batches);
  /* That was not time spent on the caller's own work.  */
  queue_guard guard (queue.mutex);
  if (queue.open && queue.open->opened < start)
    queue.open->opened += read_ticks () - start;
}

void
drain_batches (runtime_lock &lock)
{
  if (!any_batch ())
    return;
  queue_guard guard (queue.mutex);
  bool starts_here = queue.closed.empty ();
  close_open (closing::awaited);
  guard.unlock ();
  if (starts_here)
    {
      lock.unlock ();
      help_with_waves ();
      lock.lock ();
    }
  await_batches (lock, 0);
}

void
collect_batches (byte_range range, std::vector<ticket> &list)
{
  if (!any_batch ())
    return;
  queue_guard guard (queue.mutex);
  if (queue.open && queue.open->log.conflicts_with (range, true))
    close_open (closing::overlapped);
  if (batch *found = find_closed_conflict (range, true))
    list.push_back (found->current ());
}

void
order_after_batches (byte_range range, bool writes)
{
  if (!any_batch ())
    return;
  queue_guard guard (queue.mutex);
  segments.for_each_in (range, [=] (segment &part) {
    batch *found = find_closed_conflict (part.range, writes);
    if (!found || part.after_batch >= found->current ().serial)
      return;
    part.after_batch = found->current ().serial;
    /* A writer follows a reader, and all later tasks follow the writer.  */
    submit_host_step (
        { { part.need_handle (), writes ? STARPU_R : STARPU_RW } }, {}, {},
        found->end_marker);
  });
}

float
take_serial_advice ()
{
  return queue.serial_advice.load (std::memory_order_relaxed) > 0
             ? queue.serial_advice.exchange (0)
             : 0;
}

void
resume_batches ()
{
  if (!queue.is_stalled)
    return;
  queue_guard guard (queue.mutex);
  start_first_if_ready ();
}

void
tend_batches ()
{
  if (!has_collected_enough (queue.waiting_since))
    return;
  queue_guard guard (queue.mutex, std::try_to_lock);
  if (guard && has_collected_enough (queue.waiting_since))
    close_open (closing::overlapped);
}

}

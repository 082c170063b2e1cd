/* Running one program on several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "distribution.h"

#include "agreement.h"
#include "arguments.h"
#include "directory.h"
#include "environment.h"
#include "hashing.h"
#include "registrations.h"
#include "throttle.h"
#include "transfers.h"
#include "waits.h"
#include "observation/ranks.h"

#include <link.h>
#include <thread>
#include <utility>

#pragma GCC visibility push(default)
#include <starpu-gcc.h>
#pragma GCC visibility pop

namespace starpu_gcc
{

namespace
{

std::atomic<int> own_rank{ 0 };
std::atomic<int> ranks_in_job{ 1 };

size_t
read_cache_limit (site where)
{
  const char *value = value_of ("STARPU_GCC_MPI_CACHE");
  if (!value)
    return 0;
  char *end;
  long megabytes = strtol (value, &end, 10);
  if (*end || megabytes < 1 || megabytes > INT32_MAX)
    fatal (where,
           "STARPU_GCC_MPI_CACHE is '%s'; set it to a number of MiB, 1 or more",
           value);
  return static_cast<size_t> (megabytes) << 20;
}

/* Where the executable's variables are.  */
byte_range
executable_range ()
{
  byte_range range = { UINTPTR_MAX, 0 };
  dl_iterate_phdr (
      [] (dl_phdr_info *object, size_t, void *result) {
        auto &found = *static_cast<byte_range *> (result);
        for (int i = 0; i < object->dlpi_phnum; i++)
          if (const auto &part = object->dlpi_phdr[i]; part.p_type == PT_LOAD)
            {
              uintptr_t begin = object->dlpi_addr + part.p_vaddr;
              found = { std::min (found.begin, begin),
                        std::max (found.end, begin + part.p_memsz) };
            }
        return 1;
      },
      &range);
  return range;
}

buffer_use
use_of (const starpu_gcc_parameter &parameter)
{
  switch (parameter.mode)
    {
    case STARPU_GCC_READ:
      return buffer_use::read;
    case STARPU_GCC_WRITE:
      return buffer_use::overwrite;
    case STARPU_GCC_REDUCE:
      return buffer_use::reduce;
    default:
      return buffer_use::update;
    }
}

class distributed_run
{
public:
  distributed_run (network &means, size_t cache_limit)
      : means (means), steps (means, own_rank, ranks_in_job),
        places (ranks_in_job, cache_limit,
                [this] (byte_range range, int from, int to) {
                  move (range, from, to);
                })
  {
  }

  void
  record (const program_step &step)
  {
    if (std::this_thread::get_id () != thread)
      fatal (step.where,
             "%s%s%s is on another thread than 'initialize distributed', so "
             "the ranks cannot agree on its turn; move it to that thread",
             step.is_call ? "this call of task '" : "", step.name,
             step.is_call ? "'" : "");
    m_where = step.where;
    m_is_call = step.is_call;
    steps.record (step);
  }

  /* A hash of RANGE that is the same on all ranks.  */
  uint64_t
  describe (byte_range range)
  {
    uintptr_t offset = 0;
    if (registration *registered = registrations.containing (range.begin))
      offset = range.begin - registered->range.begin;
    if (m_executable.contains (range))
      offset = range.begin - m_executable.begin;
    return hash_number (places.describe (range), offset);
  }

  /* A message that comes before its receiver is ready is kept in memory of its
     own.  So no rank may get far ahead of another in the bytes that it sends.
   */
  void
  keep_pace (runtime_lock &lock)
  {
    limit_pending_memory (lock);
    if (!places.needs_pause () || any_hold ())
      return;
    const char *what = "a pause for the other ranks";
    site where = m_where;
    record ({ what, false, where, 0, 0 });
    await (lock, m_older_receipts, where, what);
    m_older_receipts = std::exchange (m_receipts, {});
    release_copies (lock, places.pause (own_rank), where);
    steps.confirm ();
  }

  network &means;
  agreement steps;
  directory places;
  const std::thread::id thread = std::this_thread::get_id ();

  /* The call that is being made.  */
  bound_arguments arguments;
  std::vector<shared_buffer> buffers;
  int runner = 0;

private:
  void
  move (byte_range range, int from, int to)
  {
    int64_t tag = steps.next_tag ();
    observation::step *observed
        = observation::on () ? observation::share_message (
              m_is_call ? arguments.task : nullptr, range, from, to)
                             : nullptr;
    if (from == own_rank)
      post_transfer (means, true, range, to, tag, m_where, nullptr);
    if (to != own_rank)
      return;
    while (!m_receipts.empty () && m_receipts.back ().finished ())
      m_receipts.pop_back ();
    if (m_receipts.size () == m_receipts.capacity ())
      m_receipts.erase (std::remove_if (m_receipts.begin (), m_receipts.end (),
                                        std::mem_fn (&ticket::finished)),
                        m_receipts.end ());
    m_receipts.push_back (
        post_transfer (means, false, range, from, tag, m_where, observed));
  }

  site m_where{};
  bool m_is_call = false;
  const byte_range m_executable = executable_range ();
  std::vector<ticket> m_receipts;
  std::vector<ticket> m_older_receipts;
};

distributed_run *active_run;

/* Only numbers are compared: a pointer, or a structure's padding, differs.  */
uint64_t
hash_values (const starpu_gcc_task &task, const char *packed)
{
  uint64_t hash = 0;
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task.parameters[i]; each.is_number)
      {
        uint64_t bits = 0;
        memcpy (&bits, packed + each.offset, std::min (each.size, sizeof bits));
        hash = hash_number (hash, bits);
      }
  return hash;
}

void
list_buffers (distributed_run &run, const starpu_gcc_task &task,
              const void *packed, const int64_t *sizes, site where)
{
  run.arguments.reset (task);
  memcpy (run.arguments.packed, packed, task.arguments_size);
  find_buffers (run.arguments, sizes, where);
  run.buffers.clear ();
  for (const buffer_argument &buffer : run.arguments.buffers)
    if (buffer.parameter->kind != STARPU_GCC_CONSTANT)
      run.buffers.push_back ({ buffer.range, use_of (*buffer.parameter) });
  /* Whether a constant is copied is a matter of timing, but not whether a task
     has written it.  */
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task.parameters[i];
        each.kind == STARPU_GCC_CONSTANT)
      if (byte_range range
          = byte_range::of (get_pointer (packed, each), each.element_size);
          run.places.has_piece_in (range))
        run.buffers.push_back ({ range, buffer_use::read });
}

void
broadcast_all (runtime_lock &lock,
               const std::vector<directory::piece *> &pieces)
{
  for (directory::piece *each : pieces)
    {
      active_run->places.broadcast (*each);
      active_run->keep_pace (lock);
    }
}

}

void
begin_distribution (network &means, const job_place &place, site where)
{
  own_rank = place.rank;
  ranks_in_job = place.ranks;
  size_t cache_limit = read_cache_limit (where);
  if (place.ranks == 1)
    return;
  means.start (where);
  active_run = new distributed_run (means, cache_limit);
  distributing = true;
  observation::join_ranks (means, active_run->steps.next_tag ());
  active_run->record ({ "'initialize distributed' (and STARPU_GCC_MPI_CACHE)",
                        false, where, 0, cache_limit >> 20 });
}

void
end_distribution (runtime_lock &lock, bool with_owned, site where,
                  const char *what)
{
  if (!distributing)
    return;
  distributed_run &run = *active_run;
  run.record ({ what, false, where, 0, 0 });
  run.steps.confirm ();
  broadcast_all (lock, with_owned ? run.places.pieces_in (all_addresses)
                                  : run.places.unowned_pieces ());
  wait_for_all (lock, where, what);
  if (observation::on ())
    observation::collect_ranks (run.means, run.steps.next_tag ());
  distributing = false;
  run.means.stop ();
  delete std::exchange (active_run, nullptr);
}

bool
distribute_call (const starpu_gcc_task &task, const void *packed,
                 const int64_t *sizes, site where)
{
  distributed_run &run = *active_run;
  /* Another thread must not get as far as the list.  */
  if (std::this_thread::get_id () != run.thread)
    run.record ({ task.name, true, where, 0, 0 });
  list_buffers (run, task, packed, sizes, where);
  uint64_t memory = 0;
  for (const shared_buffer &buffer : run.buffers)
    memory = hash_number (memory, run.describe (buffer.range));
  run.record ({ task.name, true, where, memory,
                hash_values (task, static_cast<const char *> (packed)) });
  for (const auto [range, use] : run.buffers)
    if (use != buffer_use::read)
      {
        run.places.cover (range);
        /* No piece is partly registered.  */
        registrations.for_each_in (range, [&] (registration &registered) {
          run.places.cut_around (registered.range);
        });
      }
  run.runner = run.places.begin_call (run.buffers);
  if (observation::on ())
    observation::share_call (run.arguments, where, run.runner);
  return run.runner == own_rank;
}

void
finish_distributed_call (runtime_lock &lock)
{
  distributed_run &run = *active_run;
  run.places.end_call (run.buffers, run.runner);
  run.keep_pace (lock);
}

void
distribute_registration (runtime_lock &lock, byte_range range, int owner,
                         site where)
{
  if (!distributing)
    return;
  distributed_run &run = *active_run;
  run.record ({ "'register'", false, where, run.describe (range),
                static_cast<uint64_t> (owner) });
  run.places.add_registration (range, owner);
  run.keep_pace (lock);
}

void
gather (runtime_lock &lock, byte_range range, gathering kind, site where,
        const char *what)
{
  if (!distributing)
    return;
  distributed_run &run = *active_run;
  bool is_all = range == all_addresses;
  run.record ({ what, false, where, is_all ? 0 : run.describe (range),
                static_cast<uint64_t> (kind) });
  run.steps.confirm ();
  if (!is_all)
    run.places.cut_around (range);
  std::vector<directory::piece *> pieces
      = is_all ? run.places.unowned_pieces () : run.places.pieces_in (range);
  if (kind == gathering::wait)
    pieces.erase (std::remove_if (pieces.begin (), pieces.end (),
                                  [] (directory::piece *each) {
                                    return registrations.first_in (each->range);
                                  }),
                  pieces.end ());

  if (kind != gathering::discard)
    broadcast_all (lock, pieces);
  for (directory::piece *each : pieces)
    if (kind == gathering::read_and_write)
      run.places.distrust_copies (*each);
    else if (kind != gathering::read)
      run.places.forget (*each);
}

void
gather_local (runtime_lock &lock, byte_range range, gathering kind, site where,
              const char *what)
{
  if (distributing && active_run->places.has_piece_in (range))
    gather (lock, range, kind, where, what);
}

void
check_ranks_while_waiting ()
{
  if (distributing && std::this_thread::get_id () == active_run->thread
      && starpu_task_nready () == 0)
    active_run->steps.look_for_difference ();
}

int
this_rank ()
{
  return own_rank;
}

int
rank_count ()
{
  return ranks_in_job;
}

}

int
starpu_gcc_get_rank ()
{
  return starpu_gcc::this_rank ();
}

int
starpu_gcc_get_ranks ()
{
  return starpu_gcc::rank_count ();
}

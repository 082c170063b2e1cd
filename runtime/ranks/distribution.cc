/* Running one program on several ranks.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks/distribution.h"

#include "base/hashing.h"
#include "base/settings.h"
#include "process/guarded-code.h"

#include <link.h>

namespace starpu_gcc
{

namespace
{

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
use_of (const byte_access &buffer)
{
  return buffer.mode == STARPU_GCC_READ     ? buffer_use::read
         : buffer.mode == STARPU_GCC_WRITE  ? buffer_use::overwrite
         : buffer.mode == STARPU_GCC_REDUCE ? buffer_use::reduce
                                            : buffer_use::update;
}

/* Append to BUFFERS the rows of USE, which is one of CALL's.  */
void
add_rows (std::vector<shared_buffer> &buffers, const footprint &call,
          const byte_access &use)
{
  int index = use.region ? use.region->parameter : -1;
  if (use.region && !use.has_flag (STARPU_GCC_EXISTS)
      && (index < 0 || !call.is_sized (index)))
    fatal (call.where,
           "task '%s' may not use all the bytes of '%s' that it seems to at "
           "%s:%d, so they need not exist, and cannot go to another rank; "
           "state them with '#pragma starpu reads' or 'writes'",
           call.task->name, use.name (), use.region->file, use.region->line);
  bool has_pointers = use.has_flag (STARPU_GCC_HAS_POINTERS);
  for (size_t i = 0, rows = use.rows (); i < rows; i++)
    buffers.push_back (
        { use.row (i), use_of (use), call.task, use.name (),
          use.region ? has_pointers : use.parameter->has_pointers != 0,
          use.region ? has_pointers
                     : use.parameter->has_tracked_pointers != 0 });
}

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

}

/* Have the ranks compare STEP, which may be a call of the task CALLED.  */
void
distribution::record (const program_step &step, const starpu_gcc_task *called)
{
  if (std::this_thread::get_id () != m_thread)
    fatal (step.where,
           "%s%s%s is on another thread than 'initialize distributed', so "
           "the ranks cannot agree on its turn; move it to that thread",
           step.is_call ? "this call of task '" : "", step.name,
           step.is_call ? "'" : "");
  m_where = step.where;
  m_called = called;
  m_steps->record (step);
}

/* A hash of RANGE that is the same on all ranks.  */
uint64_t
distribution::describe (byte_range range)
{
  uintptr_t offset = 0;
  if (registration *registered = m_registrations.containing (range.begin))
    offset = range.begin - registered->range.begin;
  if (m_executable.contains (range))
    offset = range.begin - m_executable.begin;
  return hash_number (m_places->describe (range), offset);
}

void
distribution::broadcast (runtime_lock &lock,
                         const std::vector<directory::piece *> &pieces)
{
  for (directory::piece *each : pieces)
    {
      m_places->broadcast (*each);
      keep_pace (lock);
    }
}

void
distribution::begin (network &means, const job_place &place, site where)
{
  rank = place.rank;
  ranks = place.ranks;
  size_t cache_limit = read_cache_limit (where);
  if (place.ranks == 1)
    return;
  means.start (where);
  m_means = &means;
  m_steps.emplace (means, place.rank, place.ranks);
  m_places.emplace (place.ranks, cache_limit,
                    [this] (const directory::piece &moved, int from, int to) {
                      move (moved, from, to);
                    });
  m_thread = std::this_thread::get_id ();
  m_executable = executable_range ();
  is_active = true;
  record ({ "'initialize distributed' (and STARPU_GCC_MPI_CACHE)", false, where,
            0, cache_limit >> 20 });
}

void
distribution::gather_all (runtime_lock &lock, bool with_owned, site where,
                          const char *what)
{
  record ({ what, false, where, 0, 0 });
  m_steps->confirm ();
  broadcast (lock, with_owned ? m_places->pieces_in (all_addresses)
                              : m_places->unowned_pieces ());
}

void
distribution::end ()
{
  is_active = false;
  m_means->stop ();
  m_steps.reset ();
  m_places.reset ();
  m_checksums.clear ();
  m_held.clear ();
}

bool
distribution::begin_call (runtime_lock &lock, footprint &call)
{
  const starpu_gcc_task &task = *call.task;
  m_buffers.clear ();
  if (call.unbounded && call.unsized && call.unbounded == call.unsized->name)
    call.refuse_unsized (*call.unsized);
  if (call.unbounded)
    fatal (call.where,
           "task '%s' may use all of memory, because of '%s', so no other rank "
           "can be given what it needs; state its bytes with '#pragma starpu "
           "reads' or 'writes'",
           task.name, call.unbounded);
  for (const byte_access &each : call.accesses)
    if (!each.is_constant () && !each.has_flag (STARPU_GCC_IS_PER_RANK))
      add_rows (m_buffers, call, each);
  /* A constant that no task has written counts as a value.  */
  for (const byte_access &each : call.accesses)
    if (each.is_constant () && m_places->has_piece_in (each.range))
      add_rows (m_buffers, call, each);

  uint64_t memory = 0;
  for (const shared_buffer &buffer : m_buffers)
    memory = hash_number (memory, describe (buffer.range));
  record ({ task.name, true, call.where, memory,
            hash_values (task, static_cast<const char *> (call.packed)) },
          &task);

  note_if_held (call.accesses);
  find_inputs ();
  for (const shared_buffer &buffer : m_buffers)
    if (byte_range range = buffer.range; buffer.use != buffer_use::read)
      {
        m_places->cover (range);
        /* No piece is partly registered.  */
        m_registrations.for_each_in (range, [&] (registration &registered) {
          m_places->cut_around (registered.range);
        });
      }
  m_runner = m_places->begin_call (m_buffers, call.regions.uses_process_state);
  notify (&observer::call_shared, call, m_runner);
  share_inputs (lock, call);
  return m_runner == rank;
}

void
distribution::end_call (runtime_lock &lock)
{
  m_places->end_call (m_buffers, m_runner);
  keep_pace (lock);
}

void
distribution::add_registration (runtime_lock &lock, byte_range range, int owner,
                                site where)
{
  if (!is_active)
    return;
  record ({ "'register'", false, where, describe (range),
            static_cast<uint64_t> (owner) });
  /* Constant data is the same on all ranks, and could not be received.  */
  m_places->add_registration (
      range, owner >= 0 && is_constant_data (range) ? -1 : owner);
  forget_checksums (range);
  keep_pace (lock);
}

void
distribution::gather (runtime_lock &lock, byte_range range, gathering kind,
                      site where, const char *what)
{
  if (!is_active)
    return;
  if (kind == gathering::read || kind == gathering::read_and_write)
    {
      forget_released ();
      m_held.push_back (
          { { range, kind == gathering::read ? STARPU_GCC_READ
                                             : STARPU_GCC_READ_WRITE },
            range.begin });
    }
  bool is_all = range == all_addresses;
  record ({ what, false, where, is_all ? 0 : describe (range),
            static_cast<uint64_t> (kind) });
  m_steps->confirm ();
  if (!is_all)
    m_places->cut_around (range);
  std::vector<directory::piece *> pieces
      = is_all ? m_places->unowned_pieces () : m_places->pieces_in (range);
  if (kind == gathering::wait)
    pieces.erase (std::remove_if (pieces.begin (), pieces.end (),
                                  [this] (directory::piece *each) {
                                    return m_registrations.first_in (
                                        each->range);
                                  }),
                  pieces.end ());

  if (kind != gathering::discard)
    broadcast (lock, pieces);
  for (directory::piece *each : pieces)
    if (kind == gathering::read_and_write)
      {
        m_places->distrust_copies (*each);
        each->is_with_hosts = true;
      }
    else if (kind != gathering::read)
      m_places->forget (*each);
}

void
distribution::gather_local (runtime_lock &lock, byte_range range,
                            gathering kind, site where, const char *what)
{
  if (is_active && m_places->has_piece_in (range))
    gather (lock, range, kind, where, what);
}

void
distribution::check_while_waiting ()
{
  if (is_active && std::this_thread::get_id () == m_thread
      && starpu_task_nready () == 0)
    m_steps->look_for_difference ();
}

}

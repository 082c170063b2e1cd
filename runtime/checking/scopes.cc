/* The calls and parallel loops that a thread of the checking build is in.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "checking/scopes.h"
#include "process/guarded-code.h"
#include "process/stacks.h"

#include <cerrno>
#include <cinttypes>
#include <dlfcn.h>

namespace starpu_gcc
{

namespace
{

byte_range
stack_below (const void *local)
{
  uintptr_t top = byte_range::of (local, 0).begin;
  return { top - std::min (top, own_stack_size ()), top };
}

/* Whether ADDRESS is in the C or C++ library's own variables, such as
   errno.  */
bool
is_librarys (uintptr_t address)
{
  constexpr uintptr_t thread_block = 256;
  uintptr_t error = byte_range::of (&errno, 0).begin;
  Dl_info found{};
  if (dladdr (byte_range{ address, address }.pointer (), &found)
      && found.dli_fname)
    return strstr (found.dli_fname, "/libc.so")
           || strstr (found.dli_fname, "/libstdc++.so");
  return address + thread_block > error && address < error + thread_block / 2;
}

}

checked_scope::checked_scope (site where)
    : m_where (where), m_stack (stack_below (this)),
      m_users (std::make_unique<conflict_map> ())
{
}

checked_scope::checked_scope (const footprint &made)
    : m_call (&made), m_where (made.where), m_stack (stack_below (this))
{
}

checked_scope::~checked_scope () { innermost = m_outer; }

/* Bytes that the call may use, and that hold ADDRESS; or none.  */
byte_range
checked_scope::allowed_around (uintptr_t address, bool writes)
{
  const access_list &accesses = m_call->accesses;
  for (size_t tried = 0; tried < accesses.size ();
       tried++, m_last_access
                = m_last_access + 1 == accesses.size () ? 0 : m_last_access + 1)
    if (const byte_access &each = accesses[m_last_access];
        each.range.begin <= address && address < each.range.end
        && (!writes || each.writes () || each.has_flag (STARPU_GCC_IS_ATOMIC)))
      if (byte_range row = each.row (
              each.pitch ? (address - each.range.begin) / each.pitch : 0);
          address < row.end)
        return row;

  byte_range byte = { address, address + 1 };
  const starpu_gcc_task &task = *m_call->task;
  if (byte_range packed = byte_range::of (m_call->packed, task.arguments_size);
      packed.contains (byte))
    return packed;
  for (size_t i = 0; i < task.parameter_count; i++)
    if (const starpu_gcc_parameter &each = *task.parameters[i];
        each.kind == STARPU_GCC_OBJECT)
      if (byte_range object = byte_range::of (
              get_pointer (m_call->packed, each), each.element_size);
          object.contains (byte))
        return object;
  if (const block *own = m_blocks ? m_blocks->containing (address) : nullptr)
    return own->range;

  constexpr size_t line = 64;
  byte_range around = { address / line * line, address / line * line + line };
  if (!is_constant_data (around) && !is_constant_data (around = byte)
      && !is_librarys (address))
    return {};
  if (!m_blocks)
    m_blocks = std::make_unique<address_map<block>> ();
  if (!m_blocks->first_in (around))
    m_blocks->insert (around);
  return around;
}

void
checked_scope::refuse (uintptr_t address, bool writes, site where) const
{
  const byte_access *nearest = nullptr;
  uintptr_t least = UINTPTR_MAX;
  for (const byte_access &each : m_call->accesses)
    if (uintptr_t distance
        = address < each.range.begin  ? each.range.begin - address
          : address >= each.range.end ? address - each.range.end + 1
                                      : 0;
        distance < least && !each.has_flag (STARPU_GCC_IS_PER_RANK))
      std::tie (nearest, least) = std::pair (&each, distance);

  constexpr uintptr_t furthest_named = uintptr_t{ 1 } << 24;
  std::string place = "memory that is not in its footprint";
  if (std::string name = least < furthest_named
                             ? std::string ("'") + nearest->name () + "'"
                             : "";
      least == 0)
    place = nearest->overlaps ({ { address, address + 1 }, STARPU_GCC_READ })
                ? name + ", which its footprint only reads"
                : "between the rows of " + name + ", outside its footprint";
  else if (least < furthest_named)
    place = "outside its footprint, "
            + (address < nearest->range.begin
                   ? std::to_string (least) + " bytes before the start of "
                   : std::to_string (least - 1) + " bytes past the end of ")
            + name;
  fatal (where,
         "task '%s', called at %s, %s %s; correct the extent, the mode or the "
         "pragma that says otherwise",
         m_call->task->name, m_where.text ().c_str (),
         writes ? "writes" : "reads", place.c_str ());
}

byte_range
checked_scope::check_call (byte_range range, bool writes, site where)
{
  for (uintptr_t next = range.begin;;)
    {
      byte_range allowed = allowed_around (next, writes);
      if (allowed.empty ())
        refuse (next, writes, where);
      if (allowed.end >= range.end)
        return next == range.begin ? allowed : byte_range{};
      next = allowed.end;
    }
}

void
checked_scope::check_loop (byte_range range, bool writes, site where)
{
  if (std::optional<conflict_map::conflict> other
      = iteration < 0 ? std::nullopt : m_users->add (range, writes, iteration))
    fatal (where,
           "iteration %" PRId64
           " of the parallel loop at %s %s memory that iteration %" PRId64
           " %s, counting from 0; make the iterations independent, or remove "
           "the pragma",
           iteration, m_where.text ().c_str (), writes ? "writes" : "reads",
           other->iteration, other->wrote ? "wrote" : "read");
}

byte_range
checked_scope::check (byte_range range, bool writes, site where)
{
  byte_range clear = all_addresses;
  auto narrow = [&] (byte_range allowed) {
    clear = { std::max (clear.begin, allowed.begin),
              std::min (clear.end, allowed.end) };
  };
  /* Memory on a scope's own stack is private to the enclosing scopes too, so
     the search stops there.  */
  for (checked_scope *each = innermost; each; each = each->m_outer)
    if (each->m_stack.contains (range))
      {
        narrow (each->m_stack);
        break;
      }
    else if (each->m_call)
      narrow (each->check_call (range, writes, where));
    else
      {
        each->check_loop (range, writes, where);
        clear = {};
      }
  return clear.contains (range) ? clear : byte_range{};
}

void
checked_scope::note_block (byte_range range)
{
  for (checked_scope *each = range.empty () ? nullptr : innermost; each;
       each = each->m_outer)
    if (each->m_users)
      each->m_users->forget (range);
    else
      {
        if (!each->m_blocks)
          each->m_blocks = std::make_unique<address_map<block>> ();
        while (block *old = each->m_blocks->first_in (range))
          each->m_blocks->erase (*old);
        each->m_blocks->insert (range);
      }
}

}

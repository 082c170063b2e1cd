/* Which buffers a task's body may read or write, and which could be const.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/body-checker.h"

#include "checks/bodies.h"
#include "checks/fix-its.h"
#include "frontend/cxx.h"

namespace starpu_gcc::paths
{

namespace
{

constexpr size_t most_listed_writes = 16;

/* Whether BUFFER is one byte, as those are that only order calls.  */
bool
is_token (const buffer_argument &buffer)
{
  tree element = buffer.declared->element;
  return buffer.bytes.size ? *buffer.bytes.size == 1 : VOID_TYPE_P (element);
}

bool
is_span (const parameter &buffer)
{
  tree type = buffer.type;
  return cxx::is_std (POINTER_TYPE_P (type) ? TREE_TYPE (type) : type, "span");
}

}

/* Returns whether FUNCTION may write each buffer, if all of it was seen.  */
std::vector<std::pair<const parameter *, bool>>
body_checker::check (tree function)
{
  bool understood = trace (function);
  std::vector<std::pair<const parameter *, bool>> usage;
  for (auto &[base, buffer] : m_buffers)
    {
      bool may_read = buffer.first_read || buffer.read_unseen;
      bool may_write = buffer.written || buffer.written_unseen;
      /* Such a buffer orders the uses of globals.  */
      m_is_ordered |= !buffer.has_mode (STARPU_GCC_REDUCE)
                      && (is_token (buffer.argument)
                          || (understood && !may_read && !may_write
                              && buffer.argument.bytes.size.value_or (0)
                                     .as_constant ()));
      if (!understood)
        continue;
      usage.push_back ({ buffer.argument.declared, may_write });
      if (buffer.has_mode (STARPU_GCC_WRITE) && buffer.required_read
          && buffer.only_updated && !buffer.written_unseen)
        report_output (buffer, *buffer.required_read);
      if ((buffer.first_read || buffer.handed_on)
          && !is_token (buffer.argument))
        surely_read.insert (buffer.argument.declared);
    }
  for (const global_use &each : m_globals_used)
    if (!m_is_ordered)
      check_global (each);
  return usage;
}

void
body_checker::on_entry (const std::vector<formula> &arguments)
{
  if (arguments.size () != m_task.parameters.size ())
    return;
  for (const buffer_argument &each : buffers (m_task, arguments))
    if (symbol base = symbols.base (each.bytes.address))
      {
        traced_buffer &added
            = m_buffers.try_emplace (base, traced_buffer{ each }).first->second;
        if (symbol given = symbols.base (
                arguments[each.declared - m_task.parameters.data ()]);
            given != base)
          added.container = given;
        m_extents.insert (m_extents.end (), each.factors.begin (),
                          each.factors.end ());
      }
}

traced_buffer *
body_checker::buffer_at (const formula &address)
{
  auto found = m_buffers.find (symbols.base (address));
  return found == m_buffers.end () ? nullptr : &found->second;
}

void
body_checker::on_escape (const formula &value, bool writable)
{
  for (auto &[base, buffer] : m_buffers)
    if (buffer.container && buffer.container == symbols.base (value))
      {
        /* A span's elements are writable even if it is not.  */
        buffer.read_unseen = true;
        buffer.written_unseen
            |= writable || is_span (*buffer.argument.declared);
      }
    else if (base == symbols.base (value)
             || (symbols.is_stray (value)
                 && (writable || symbols.base (value))))
      {
        buffer.read_unseen = true;
        buffer.written_unseen |= writable;
        /* A class may have `mutable' members.  */
        buffer.handed_on |= base == symbols.base (value)
                            && is_scalar (strip_array_types (
                                buffer.argument.declared->element));
      }
}

void
body_checker::on_task_call (const task &called,
                            const std::vector<formula> &arguments)
{
  for (size_t i = 0; i < arguments.size (); i++)
    if (const parameter &each = called.parameters[i];
        !is_scalar (each.type) || POINTER_TYPE_P (each.type))
      on_escape (TREE_CODE (each.type) == POINTER_TYPE && each.is_buffer ()
                     ? arguments[i]
                     : symbols.anything (ptr_type_node),
                 !each.is_buffer () || each.mode != STARPU_GCC_READ);
}

void
body_checker::on_access (const memory_access &access)
{
  const formula &address = access.bytes.address;
  bool reads = access.kind == memory_access::read;
  symbol base = symbols.base (address);
  traced_buffer *buffer = buffer_at (address);
  if (!reads && symbols[base].kind == symbol_kind::given)
    for (auto &[other, each] : m_buffers)
      each.written_unseen |= each.container == base;
  note_global (address, reads);
  if (symbols.is_stray (address))
    for (auto &[other, each] : m_buffers)
      (reads ? each.read_unseen : each.written_unseen) = true;
  if (!buffer)
    return;

  check_extent (*buffer, access);
  if (reads)
    {
      if (buffer->has_mode (STARPU_GCC_WRITE))
        check_output (*buffer, access);
      if (!buffer->first_read)
        buffer->first_read = user_location ();
      buffer->last_read = { address, here.guards.size () };
      return;
    }
  buffer->written = true;
  buffer->only_updated &= std::exchange (buffer->last_read, {})
                              == std::pair (address, here.guards.size ())
                          && access.stored && !access.may_be_empty;
  if (in_summary () || !buffer->writes
      || buffer->writes->size () >= most_listed_writes || !access.bytes.size)
    buffer->writes.reset ();
  else
    buffer->writes->push_back (access.bytes);
}

}

namespace starpu_gcc
{

namespace
{

void
advise_const (const task &checked, const parameter &buffer, survey &file)
{
  if (buffer.mode != STARPU_GCC_READ_WRITE || POINTER_TYPE_P (buffer.element)
      || TYPE_VOLATILE (buffer.element)
      || !file.is_news (warning_kind::missing_const, buffer.location))
    return;
  auto_diagnostic_group group;
  rich_location where (line_table, buffer.location);
  suggest_const (where, buffer.location);
  if (warn (warning_kind::missing_const, &where,
            "task %qD never writes its buffer %qs; make it %<const%>, so that "
            "calls that share it can run side by side",
            checked.function, buffer.name.c_str ()))
    note_first_call (checked, file);
}

void
report_reduction (const task &checked, const parameter &buffer, survey &file)
{
  auto_diagnostic_group group;
  if (!file.is_news (warning_kind::reduction_use, buffer.location)
      || !warn (warning_kind::reduction_use, buffer.obstacle->location,
                "calls of task %qD run one after another, as it does more "
                "than accumulate into its %<reduction%> buffer %qs, whose "
                "value %s",
                checked.function, buffer.name.c_str (),
                buffer.obstacle->problem))
    return;
  inform (buffer.location,
          "each call gets the real value of %qs, not a private copy; remove "
          "%<reduction%> if that is meant",
          buffer.name.c_str ());
  note_first_call (checked, file);
}

}

void
check_bodies (const task &checked, survey &file)
{
  for (const parameter &each : checked.parameters)
    if (each.obstacle && each.obstacle->is_mistake)
      report_reduction (checked, each, file);

  std::map<const parameter *, std::vector<bool>> usages;
  std::set<const parameter *> read;
  for (const implementation &each : checked.implementations)
    if (each.target == STARPU_GCC_CPU)
      {
        paths::body_checker checker (checked, file);
        for (const auto &[buffer, usage] : checker.check (each.function))
          usages[buffer].push_back (usage);
        read.merge (checker.surely_read);
      }

  for (const auto &[buffer, all] : usages)
    if (all.size () == checked.implementations.size ())
      {
        if (std::count (all.begin (), all.end (), true) == 0
            && read.count (buffer))
          advise_const (checked, *buffer, file);
      }
}

}

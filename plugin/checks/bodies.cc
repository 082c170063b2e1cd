/* Warnings about what a task's body does with its buffers and with globals.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "paths/tracer.h"

#include "checks/bodies.h"
#include "checks/fix-its.h"
#include "checks/reductions.h"
#include "frontend/cxx.h"

namespace starpu_gcc
{

namespace
{

using namespace paths;

constexpr size_t most_listed_writes = 16;

/* What a body has been seen to do with one buffer.  */
struct traced_buffer
{
  buffer_argument argument;
  /* Whether it may have been read or written where that cannot be seen.  */
  bool read_unseen = false;
  bool written_unseen = false;
  bool written = false;
  std::optional<location_t> first_read{};
  /* The base of the container that leads to it, if there is one.  */
  symbol container = 0;

  /* All that has been written, while that can be listed.  */
  std::optional<std::vector<byte_run>> writes{ std::in_place };
  /* Whether each write so far has come straight after a read of that element,
     which had that many guards; and the first read that no argument avoids.  */
  bool only_updated = true;
  std::pair<formula, size_t> last_read{};
  std::optional<location_t> required_read{};

  bool
  has_mode (starpu_gcc_mode mode) const
  {
    return argument.declared->mode == mode;
  }

  const char *
  name () const
  {
    return argument.declared->name.c_str ();
  }
};

/* What is done where a value has been found to beat a reduction's.  */
struct new_extreme
{
  bool is_kept = false;
  bool writes_elsewhere = false;
};

struct global_use
{
  tree variable;
  location_t location;
  bool read = false;
  bool written = false;
};

void
note_first_call (const task &called, const survey &file)
{
  if (auto found = file.first_calls.find (called.function);
      found != file.first_calls.end ())
    inform (found->second, "task %qD is called here", called.function);
}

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

bool
takes_lock (tree function)
{
  const char *name
      = DECL_NAME (function) ? IDENTIFIER_POINTER (DECL_NAME (function)) : "";
  const char *clock = strstr (name, "clock");
  const char *block = strstr (name, "block");
  for (const char *part :
       { "sem_wait", "once", "exchange", "test_and_set", "compare_and_swap" })
    if (strstr (name, part))
      return true;
  return strstr (name, "lock") && !clock && !block;
}

class body_checker : public tracer
{
public:
  body_checker (const task &checked, survey &file)
      : tracer (file.tasks), m_task (checked), m_file (file)
  {
  }

  /* Returns what FUNCTION may do with each buffer, if all of it was seen.  */
  std::vector<std::pair<const parameter *, buffer_usage>>
  check (tree function)
  {
    bool understood = trace (function);
    std::vector<std::pair<const parameter *, buffer_usage>> usage;
    for (auto &[base, buffer] : m_buffers)
      {
        bool may_read = buffer.first_read || buffer.read_unseen;
        bool may_write = buffer.written || buffer.written_unseen;
        /* Such a buffer orders the uses of globals.  */
        m_is_ordered |= !buffer.has_mode (STARPU_GCC_REDUCE)
                        && (is_token (buffer.argument)
                            || (understood && !may_read && !may_write));
        if (!understood)
          continue;
        usage.push_back ({ buffer.argument.declared, { may_read, may_write } });
        if (buffer.has_mode (STARPU_GCC_WRITE) && buffer.required_read
            && buffer.only_updated && !buffer.written_unseen)
          report_output (buffer, *buffer.required_read);
        if (buffer.first_read && !is_token (buffer.argument))
          surely_read.insert (buffer.argument.declared);
      }
    for (const global_use &each : m_globals_used)
      if (!m_is_ordered)
        check_global (each);
    return usage;
  }

  /* The buffers that are used as more than tokens.  */
  std::set<const parameter *> surely_read;

private:
  void
  on_entry (const std::vector<formula> &arguments) override
  {
    if (arguments.size () != m_task.parameters.size ())
      return;
    for (const buffer_argument &each : buffers (m_task, arguments))
      if (symbol base = symbols.base (each.bytes.address))
        {
          traced_buffer &added
              = m_buffers.try_emplace (base, traced_buffer{ each })
                    .first->second;
          if (symbol given = symbols.base (
                  arguments[each.declared - m_task.parameters.data ()]);
              given != base)
            added.container = given;
          symbols[base].watched = each.declared->mode == STARPU_GCC_REDUCE;
          m_extents.insert (m_extents.end (), each.factors.begin (),
                            each.factors.end ());
        }
  }

  traced_buffer *
  buffer_at (const formula &address)
  {
    auto found = m_buffers.find (symbols.base (address));
    return found == m_buffers.end () ? nullptr : &found->second;
  }

  /* Whether ADDRESS may be in a buffer, though it is not known to be.  */
  bool
  is_stray (const formula &address)
  {
    symbol base = symbols.base (address);
    return base ? symbols[base].kind == symbol_kind::pointer
                : !address.as_constant ();
  }

  void
  on_escape (const formula &value, bool writable) override
  {
    if (symbols.derivation_of (value))
      return report_reduction (value, "is passed on");
    for (auto &[base, buffer] : m_buffers)
      if (buffer.container && buffer.container == symbols.base (value))
        {
          /* A span's elements are writable even if it is not.  */
          buffer.read_unseen = true;
          buffer.written_unseen
              |= writable || is_span (*buffer.argument.declared);
        }
      else if (base == symbols.base (value)
               || (is_stray (value) && (writable || symbols.base (value))))
        {
          buffer.read_unseen = true;
          buffer.written_unseen |= writable;
        }
  }

  void
  on_task_call (const task &called,
                const std::vector<formula> &arguments) override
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
  on_call (tree function) override
  {
    m_is_ordered |= takes_lock (function);
  }

  void
  on_branch (const formula &value) override
  {
    if (const derivation *derived = symbols.derivation_of (value))
      if (!may_be_tested (*buffer_at (derived->element)->argument.declared))
        report_reduction (value, "is tested");
  }

  void
  on_access (const memory_access &access) override
  {
    const formula &address = access.bytes.address;
    bool reads = access.kind == memory_access::read;
    symbol base = symbols.base (address);
    traced_buffer *buffer = buffer_at (address);
    if (access.stored && symbols[base].kind != symbol_kind::local)
      check_stored (buffer, access);
    else if (buffer && !reads && access.may_be_empty)
      check_replaced (*buffer, {});
    if (!reads && symbols[base].kind == symbol_kind::given)
      for (auto &[other, each] : m_buffers)
        each.written_unseen |= each.container == base;
    if (symbols[base].kind == symbol_kind::global && symbols[base].decl)
      note_global (symbols[base].decl, reads);
    if (is_stray (address))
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

  /* Whether the path depends on an argument that is not a size, so that no
     call need take it.  */
  bool
  is_optional ()
  {
    std::set<symbol> sizes;
    for (const formula &each : m_extents)
      symbols.collect (each, sizes);
    for (const guard &each : here.guards)
      if (!each.enters_loop && !each.repeats_loop)
        {
          std::set<symbol> mentioned;
          symbols.collect (each.holds, mentioned);
          bool is_option = false;
          bool is_data = false;
          for (symbol one : mentioned)
            {
              is_option |= symbols[one].decl && !sizes.count (one);
              is_data |= symbols[one].code == MEM_REF;
            }
          if (is_option && !is_data)
            return true;
        }
    return false;
  }

  facts
  facts_here ()
  {
    facts known = known_facts ();
    known.insert (known.end (), m_extents.begin (), m_extents.end ());
    return known;
  }

  void
  check_extent (const traced_buffer &buffer, const memory_access &access)
  {
    const byte_run &extent = buffer.argument.bytes;
    if (!is_sure (m_extents) || !access.bytes.size)
      return;
    facts known = facts_here ();
    if (access.may_be_empty)
      {
        if (proves (known, access.bytes.size->scaled (-1)))
          return;
        known.push_back (*access.bytes.size - 1);
      }
    formula offset = access.bytes.address - extent.address;
    /* What has no extent may be anywhere in its registration.  */
    bool before = extent.size && proves (known, formula (-1) - offset);
    if (!before
        && !(extent.size
             && proves (known, offset + *access.bytes.size - *extent.size - 1)))
      return;
    if (!m_file.is_news (warning_kind::past_extent, user_location ()))
      return;

    auto_diagnostic_group group;
    if (!warn (warning_kind::past_extent, user_location (),
               "task %qD %s %s of its buffer %qs", m_task.function,
               access.kind == memory_access::read ? "reads" : "writes",
               before ? "before the start" : "past the end", buffer.name ()))
      return;
    for (const running_loop &each : loops)
      if (each.in_last_sample && !before && offset == *extent.size)
        {
          location_t test = EXPR_LOCATION (bare_value (each.test));
          rich_location where (line_table, test);
          if (suggest_strict_bound (where, test))
            inform (&where, "in the last iteration of this loop");
        }
    inform (buffer.argument.declared->location,
            "the extent of %qs is declared here", buffer.name ());
    note_first_call (m_task, m_file);
  }

  void
  check_output (traced_buffer &buffer, const memory_access &access)
  {
    if (is_optional ())
      return;
    if (!buffer.required_read)
      buffer.required_read = user_location ();
    if (!is_sure (m_extents) || !buffer.writes || buffer.written_unseen
        || !access.bytes.size)
      return;
    facts known = facts_here ();
    const byte_run &read = access.bytes;
    if (std::all_of (buffer.writes->begin (), buffer.writes->end (),
                     [&] (const byte_run &each) {
                       formula distance = read.address - each.address;
                       return proves (known, distance - *each.size)
                              || proves (known,
                                         distance.scaled (-1) - *read.size);
                     })
        && !proves (known, read.size->scaled (-1)))
      report_output (buffer, user_location ());
  }

  void
  report_output (const traced_buffer &buffer, location_t where)
  {
    const parameter &declared = *buffer.argument.declared;
    auto_diagnostic_group group;
    if (!m_file.is_news (warning_kind::output_read, declared.location)
        || !warn (warning_kind::output_read, where,
                  "task %qD reads its %<output%> buffer %qs before writing it",
                  m_task.function, buffer.name ()))
      return;
    inform (declared.location,
            "the earlier value of %qs is not brought to the task; remove "
            "%<output%> if it is needed",
            buffer.name ());
    note_first_call (m_task, m_file);
  }

  /* Part of BUFFER gets a VALUE, if known, that is not derived from its own. */
  void
  check_replaced (const traced_buffer &buffer,
                  const std::optional<formula> &value)
  {
    if (!buffer.has_mode (STARPU_GCC_REDUCE) || buffer.first_read
        || buffer.read_unseen)
      return;
    bool is_conditional = std::any_of (
        here.guards.begin (), here.guards.end (), [] (const guard &each) {
          return !each.enters_loop && !each.repeats_loop;
        });
    if (!(value && symbols.is_constant (*value)
          && may_absorb (*buffer.argument.declared, *value == 0,
                         is_conditional)))
      report_reduction (buffer, "is overwritten");
  }

  /* VALUE is stored at ADDRESS in BUFFER, maybe for a new minimum or maximum.
   */
  void
  check_tested_store (const traced_buffer &buffer, const formula &address,
                      const formula &value)
  {
    for (const guard &each : here.guards)
      if (std::optional<derivation> tested = symbols.ordering_in (each.holds))
        {
          const traced_buffer &extreme = *buffer_at (tested->element);
          new_extreme &arm = m_new_extremes[each.holds];
          if (address == tested->element && value == tested->compared->other)
            {
              arm.is_kept = true;
              if (!only_accumulate (*extreme.argument.declared,
                                    { tested->compared->element_is_less
                                          ? MAX_EXPR
                                          : MIN_EXPR }))
                report_reduction (extreme, "is updated with another operator");
            }
          arm.writes_elsewhere |= buffer.has_mode (STARPU_GCC_WRITE)
                                  || buffer.has_mode (STARPU_GCC_READ_WRITE);
          if (arm.is_kept && arm.writes_elsewhere)
            report_reduction (extreme, "is tested to decide another store");
        }
  }

  /* ACCESS stores one value, in BUFFER if that is not null.  */
  void
  check_stored (const traced_buffer *buffer, const memory_access &access)
  {
    const formula &value = *access.stored;
    const derivation *derived = symbols.derivation_of (value);
    if (derived && is_stray (access.bytes.address))
      return;
    if (derived && buffer_at (derived->element) != buffer)
      return report_reduction (value, "is stored elsewhere");
    if (buffer)
      check_tested_store (*buffer, access.bytes.address, value);
    if (!buffer || !buffer->has_mode (STARPU_GCC_REDUCE))
      return;

    const parameter &declared = *buffer->argument.declared;
    if (!derived)
      check_replaced (*buffer, value);
    else if (std::optional<int64_t> distance
             = (derived->element - access.bytes.address).as_constant ();
             distance
             && std::abs (*distance) >= int_size_in_bytes (declared.element))
      report_reduction (*buffer, "is stored in another element");
    else if (!only_accumulate (declared, derived->operations))
      report_reduction (*buffer, "is updated with another operator");
  }

  void
  report_reduction (const formula &derived, const char *problem)
  {
    report_reduction (*buffer_at (symbols.derivation_of (derived)->element),
                      problem);
  }

  void
  report_reduction (const traced_buffer &buffer, const char *problem)
  {
    const parameter &declared = *buffer.argument.declared;
    auto_diagnostic_group group;
    if (is_optional ()
        || !m_file.is_news (warning_kind::reduction_use, declared.location)
        || !warn (warning_kind::reduction_use, user_location (),
                  "task %qD may only accumulate into its %<reduction%> buffer "
                  "%qs, whose value %s here",
                  m_task.function, buffer.name (), problem))
      return;
    inform (declared.location,
            "each call gets a private copy of %qs, which starts as the "
            "operator%'s identity; use %<commute%> to see the real one",
            buffer.name ());
    note_first_call (m_task, m_file);
  }

  void
  note_global (tree variable, bool reads)
  {
    auto [place, added]
        = m_global_indexes.try_emplace (variable, m_globals_used.size ());
    if (added)
      m_globals_used.push_back ({ variable, user_location () });
    global_use &use = m_globals_used[place->second];
    if (!reads && !use.written)
      use.location = user_location ();
    (reads ? use.read : use.written) = true;
  }

  void
  check_global (const global_use &use)
  {
    tree variable = use.variable;
    tree type = strip_array_types (TREE_TYPE (variable));
    if (!VAR_P (variable) || TREE_READONLY (variable) || TYPE_READONLY (type)
        || TYPE_ATOMIC (type) || cxx::is_std (type, "atomic")
        || DECL_THREAD_LOCAL_P (variable) || DECL_ARTIFICIAL (variable)
        || DECL_IN_SYSTEM_HEADER (variable)
        || m_file.global_arguments.count ({ m_task.function, variable }))
      return;
    /* One that is only this file's may be constant in all but name.  */
    if (!use.written && !TREE_PUBLIC (variable)
        && !m_file.changed_globals.count (variable))
      return;
    auto_diagnostic_group group;
    if (!m_file.is_news (warning_kind::mutable_global, use.location)
        || !warn (warning_kind::mutable_global, use.location,
                  "task %qD %s the mutable global %qD, which no dependency "
                  "covers",
                  m_task.function, use.written ? "writes" : "reads", variable))
      return;
    inform (DECL_SOURCE_LOCATION (variable),
            "%qD is declared here; pass it as an argument, or make it %s",
            variable, use.written ? "atomic" : "const");
    note_first_call (m_task, m_file);
  }

  const task &m_task;
  survey &m_file;
  std::map<symbol, traced_buffer> m_buffers;
  facts m_extents;
  std::map<formula, new_extreme> m_new_extremes;
  std::vector<global_use> m_globals_used;
  std::unordered_map<tree, size_t> m_global_indexes;
  /* Whether the body has its own way of ordering its uses of globals.  */
  bool m_is_ordered = false;
};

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

}

void
check_bodies (const task &checked, survey &file)
{
  std::map<const parameter *, std::vector<buffer_usage>> usages;
  std::set<const parameter *> read;
  for (const implementation &each : checked.implementations)
    if (each.target == STARPU_GCC_CPU)
      {
        body_checker checker (checked, file);
        for (const auto &[buffer, usage] : checker.check (each.function))
          usages[buffer].push_back (usage);
        read.merge (checker.surely_read);
      }

  for (const auto &[buffer, all] : usages)
    if (all.size () == checked.implementations.size ())
      {
        buffer_usage &usage = file.usage[buffer] = { false, false };
        for (const buffer_usage &each : all)
          {
            usage.may_read |= each.may_read;
            usage.may_write |= each.may_write;
          }
        if (!usage.may_write && read.count (buffer))
          advise_const (checked, *buffer, file);
      }
}

}

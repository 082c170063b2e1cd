/* The warning about a body that uses a mutable global.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/body-checker.h"

#include "frontend/cxx.h"

namespace starpu_gcc::paths
{

namespace
{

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

}

void
body_checker::on_call (tree function)
{
  m_is_ordered |= takes_lock (function);
  /* C++ orders the initialization of a static local itself.  */
  m_initializations += has_name (function, "__cxa_guard_acquire")
                       - has_name (function, "__cxa_guard_release");
}

void
body_checker::on_library_change (const formula &address)
{
  note_global (address, false);
}

void
body_checker::note_global (const formula &address, bool reads)
{
  const symbol_facts &object = symbols[symbols.base (address)];
  tree variable = object.decl;
  if (object.kind != symbol_kind::global || !variable || m_initializations > 0)
    return;
  auto [place, added]
      = m_global_indexes.try_emplace (variable, m_globals_used.size ());
  if (added)
    m_globals_used.push_back ({ variable, user_location () });
  global_use &use = m_globals_used[place->second];
  if (!reads && !use.written)
    use.location = user_location ();
  use.written |= !reads;
}

void
body_checker::check_global (const global_use &use)
{
  tree variable = use.variable;
  tree type = strip_array_types (TREE_TYPE (variable));
  if (has_attribute (variable, "untracked"))
    {
      if (use.written && m_file.is_distributed
          && m_file.is_news (warning_kind::mutable_global, use.location))
        warn (warning_kind::mutable_global, use.location,
              "task %qD writes the %<untracked%> variable %qD, which changes "
              "only on the rank that runs it",
              m_task.function, variable);
      return;
    }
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

}

/* Which memory a caller has registered.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/caller-checker.h"

#include "checks/callers.h"

namespace starpu_gcc::paths
{

void
caller_checker::on_entry (const std::vector<formula> &)
{
  m_globals_are_unregistered
      = MAIN_NAME_P (DECL_NAME (calls.front ().function))
        && !(m_file.registers_memory && m_file.runs_before_main);
}

void
caller_checker::on_life_begins (symbol object)
{
  tree decl = symbols[object].decl;
  if (decl && has_attribute (decl, "registered"))
    m_registered_once.insert (object);
  else
    m_unregistered[object] = {};
}

void
caller_checker::on_unseen_code ()
{

  forget_registrations ();
}

void
caller_checker::on_cleanup ()
{

  forget_registrations ();
}

void
caller_checker::forget_registrations ()
{
  m_unregistered.clear ();
  m_registered_once.clear ();
  m_globals_are_unregistered = false;
}

void
caller_checker::on_pragma (const std::string &name,
                           const std::optional<byte_run> &operand)
{
  symbol base = operand ? symbols.base (operand->address) : 0;
  if (name == "register" && operand)
    {
      if (!symbols[base].is_object ())
        forget_registrations ();
      bool is_only = m_unregistered.erase (base) || is_untouched_global (base);
      m_ever_registered.insert (base);
      if (is_only && !in_summary ())
        m_registered_once.insert (base);
      else
        m_registered_once.erase (base);
    }
  else if (name == "unregister" && m_registered_once.erase (base)
           && !in_summary ())
    m_unregistered[base] = here.guards;
}

void
caller_checker::on_task_call (const task &called,
                              const std::vector<formula> &arguments)
{
  for (const buffer_argument &each : buffers (called, arguments))
    {
      symbol base = symbols.base (each.bytes.address);
      check_fits (called, each, base);
      check_rank_slice (called, each, base);
      if (!each.bytes.size)
        check_registered (called, each, base);
    }
}

}

namespace starpu_gcc
{

void
check_caller (tree function, survey &file)
{
  paths::caller_checker (file).trace (function);
}

}

/* The tracer of a function that calls tasks, and what it has seen.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_CALLER_CHECKER_H
#define STARPU_GCC_PLUGIN_CHECKS_CALLER_CHECKER_H

#include "paths/tracer.h"

#include "checks/survey.h"

namespace starpu_gcc::paths
{

/* The guards of SOME that OTHERS lack, but for loops' running at all.  */
inline std::vector<guard>
extra_guards (const std::vector<guard> &some, const std::vector<guard> &others)
{
  std::vector<guard> extra;
  for (const guard &each : some)
    if (!(each.enters_loop && (!each.sample || each.lower_bound))
        && !has_guard (others, each.holds))
      extra.push_back (each);
  return extra;
}

class caller_checker : public tracer
{
public:
  explicit caller_checker (survey &file) : tracer (file.tasks), m_file (file) {}

private:
  /* callers.cc */
  void on_entry (const std::vector<formula> &) override;
  void on_life_begins (symbol object) override;
  void on_unseen_code () override;
  void on_cleanup () override;
  void forget_registrations ();
  void on_pragma (const std::string &name,
                  const std::optional<byte_run> &operand) override;
  void on_task_call (const task &called,
                     const std::vector<formula> &arguments) override;

  void
  on_access (const memory_access &) override
  {
  }

  /* caller-arguments.cc */
  bool is_untouched_global (symbol base);
  bool is_unregistered (symbol base);
  void check_rank_slice (const task &called, const buffer_argument &buffer,
                         symbol base);
  void check_registered (const task &called, const buffer_argument &buffer,
                         symbol base);
  void check_fits (const task &called, const buffer_argument &buffer,
                   symbol base);

  survey &m_file;

  /* The objects that are surely not registered, under those guards; and those
     that have just one registration.  */
  std::map<symbol, std::vector<guard>> m_unregistered;

  std::set<symbol> m_registered_once;
  std::set<symbol> m_ever_registered;
  bool m_globals_are_unregistered = false;
};

}

#endif

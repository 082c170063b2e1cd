/* What the warnings about one function need to know of the whole file.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CHECKS_SURVEY_H
#define STARPU_GCC_PLUGIN_CHECKS_SURVEY_H

#include "frontend/model.h"
#include "generic/call-graph.h"
#include "messages.h"

namespace starpu_gcc
{

struct survey
{
  explicit survey (const std::vector<task> &all);

  /* Record a warning of KIND at WHERE, and return true if it is the first.
     This keeps each instance of a template from repeating the warning.  */
  bool
  is_news (warning_kind kind, location_t where)
  {
    return m_reported.emplace (kind, where).second;
  }

  std::unordered_map<tree, const task *> tasks;
  /* The functions that may call a task, but are not themselves run by one.  */
  std::vector<tree> callers;
  std::unordered_map<tree, location_t> first_calls;
  bool registers_memory = false;
  bool is_distributed = false;

private:
  void read_function (tree function);
  void read_call (tree function, tree call);

  call_graph m_calls;
  std::set<std::pair<warning_kind, location_t>> m_reported;
};

/* Add a note at the first call of CALLED in FILE, if there is one.  */
void note_first_call (const task &called, const survey &file);

}

#endif

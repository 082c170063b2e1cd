/* Which functions may call which.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC builds its own graph only after the plugin has lowered tasks.  */

#ifndef STARPU_GCC_PLUGIN_GENERIC_CALL_GRAPH_H
#define STARPU_GCC_PLUGIN_GENERIC_CALL_GRAPH_H

#include "gcc.h"

namespace starpu_gcc
{

class call_graph
{
public:
  void add_call (tree caller, tree callee);

  /* The ROOTS, and every function that they call at any depth.  */
  std::unordered_set<tree> reached_from (std::vector<tree> roots) const;

  /* The ROOTS, and every function that calls one of them at any depth.  */
  std::unordered_set<tree> reaching (std::vector<tree> roots) const;

private:
  using edges = std::unordered_map<tree, std::vector<tree>>;
  static std::unordered_set<tree> follow (const edges &next,
                                          std::vector<tree> roots);

  edges m_callees;
  edges m_callers;
};

/* FUNCTION, and every function that is named by a body which it reaches.  The
   bodies are those that were written, so parsing must have ended.  */
std::unordered_set<tree> functions_reached_from (tree function);

}

#endif

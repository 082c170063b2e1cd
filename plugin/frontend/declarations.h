/* What has to be noted about functions while the file is parsed.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_DECLARATIONS_H
#define STARPU_GCC_PLUGIN_FRONTEND_DECLARATIONS_H

#include "gcc.h"

namespace starpu_gcc
{

void watch_declarations (const char *plugin);
void note_definition (tree function);
void note_import (tree function);
void note_opencl_pragma (location_t where, tree operands);

/* FUNCTION, followed by the GNU C functions that are nested in it.  GCC raises
   no plugin event for those.  */
std::vector<tree> with_nested_functions (tree function);

/* The function that NAMED, an argument of IMPLEMENTATION's attribute, stands
   for; or error_mark_node, and an error.  */
tree implemented_task (tree implementation, tree named);

/* A parameter as one declaration has it.  */
struct declared_parameter
{
  tree decl;
  /* Its first array bound, or null.  */
  tree bound;
};

using declaration = std::vector<declared_parameter>;

struct opencl_pragma
{
  location_t location;
  tree file;
  tree kernel;
  tree size;
  tree implementation;
};

/* All that was noted, in the order of the source.  */
struct noted_declarations
{
  /* The tasks and the implementations.  */
  std::vector<tree> functions;
  /* Every declaration of each function.  This is needed in C, whose front end
     merges declarations and loses their parameters.  */
  std::unordered_map<tree, std::vector<declaration>> declarations;
  std::vector<opencl_pragma> opencl_pragmas;
};

noted_declarations collect_declarations ();

}

#endif

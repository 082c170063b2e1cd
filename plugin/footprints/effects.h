/* What a function may do apart from its arguments, with all that it calls.
   SPDX-License-Identifier: GPL-3.0-or-later

   This takes no account of order or of values, so it holds for any function. It
   stands in where the interpreter cannot follow one, as with recursion.  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_EFFECTS_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_EFFECTS_H

#include "generic/calls.h"
#include "library/table.h"
#include "trees.h"

namespace starpu_gcc::footprints
{

struct effects
{
  /* The variables that it names, in the order of their first mention; and those
     that it may write.  */
  std::vector<tree> globals;
  std::unordered_set<tree> written;
  /* The streams and hidden states of the library that the function uses, each
     as its digit in the known library's table (see library/table.h).  */
  std::set<int> states;
  std::vector<tree> unseen;
  /* Whether it may store through a pointer.  */
  bool stores = false;
  /* Like STORES, but counting only the program's own code, such as a comparison
     function that is passed to the library.  */
  bool program_stores = false;
  bool is_recursive = false;
  bool calls_task = false;
  /* Whether it may throw, other than for want of memory.  */
  bool throws = false;
  size_t size = 0;
};

const effects &effects_of (tree function);

/* The functions of this file that CALL, which is virtual or through a pointer,
   may reach.  */
std::vector<tree> possible_callees (tree call);

/* Whether a call of FUNCTION does nothing that a footprint need hold.  */
bool is_ignored (tree function);

/* Whether FUNCTION has no body here, and nothing says what it does.  */
bool is_unseen (tree function);

const known_function *known_entry (tree function);

}

#endif

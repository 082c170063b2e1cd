/* What the functions that a parallel loop calls may do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_CALLEES_H
#define STARPU_GCC_LOOPS_CALLEES_H

#include "gcc.h"

namespace starpu_gcc::loops
{

/* What one function may do, with all that it calls.  */
struct callee_facts
{
  /* WEIGHT is about how many statements the function runs.  IS_STEADY says that
     it has no loop or call that may run more.  */
  int64_t weight = 0;
  bool is_steady = false;
  /* Whether it may use memory that it is not passed.  */
  bool uses_globals = true;
  bool takes_lock = false;
  /* Whether the function advances some state, as a counter or a random number
     generator does.  ADVANCES_GLOBAL is for state in a global.  ADVANCED has
     the indexes of the parameters that point to such state.  */
  bool advances_global = false;
  std::set<size_t> advanced{};
  /* Whether the only globals that it uses are plain numbers, so that it can
     reach an array through its arguments alone.  */
  bool has_only_scalar_globals = false;
};

/* Whether TYPE is the library's class NAME; or is one of its generators of
   random numbers, and may change.  */
bool is_library_class (tree type, const char *name);
bool is_generator (tree type);

/* What CALLEE, which may be null, may do.  */
callee_facts facts_of (tree callee);

/* Whether CALLEE, a member of the library's, surely changes its object.  */
bool is_mutator (tree callee);

/* If CALLEE, a member of the library's, changes more than it seems to, what to
   tell the user; or null.  */
const char *hidden_change (tree callee);

}

#endif

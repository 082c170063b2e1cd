/* What the functions that a parallel loop calls may do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_CALLEES_H
#define STARPU_GCC_LOOPS_CALLEES_H

#include "gcc.h"

namespace starpu_gcc::loops
{

/* That of one function, with all that it calls.  */
struct callee_facts
{
  /* About how many statements it runs, and whether that is all.  */
  int64_t weight = 0;
  bool is_steady = false;
  /* Whether it may use memory that it is not passed.  */
  bool uses_globals = true;
  bool takes_lock = false;
  /* Whether it moves on some state, as a counter or a generator does: a
     global's, or that of what the parameters with these numbers point to.  */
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

/* CALLEE may be null.  */
callee_facts facts_of (tree callee);

/* Whether CALLEE, a member of the library's, surely changes its object.  */
bool is_mutator (tree callee);

/* If CALLEE, a member of the library's, changes more than it seems to, what to
   tell the user; or null.  */
const char *hidden_change (tree callee);

}

#endif

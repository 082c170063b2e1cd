/* Which thread-local variables a parallel loop uses, and how.
   SPDX-License-Identifier: GPL-3.0-or-later

   In the sequential program, every iteration uses the instance of the thread
   that reached the loop.  The loop's own body reaches that instance through a
   pointer.  A function that it calls finds the instance of the thread that it
   runs on, so that one is lent the caller's value.  A loop that changes a
   thread-local runs in order.  */

#ifndef STARPU_GCC_LOOPS_THREAD_LOCALS_H
#define STARPU_GCC_LOOPS_THREAD_LOCALS_H

#include "gcc.h"

namespace starpu_gcc::loops
{

class thread_local_index
{
public:
  /* Read the FUNCTIONS of the file, before any of their loops is lowered.  */
  explicit thread_local_index (const std::vector<tree> &functions);

  /* The thread-locals that must be lent for the loop REGION, at WHERE.  This
     throws an obstacle if the loop changes one, or needs one that cannot be
     copied.  */
  std::vector<tree> find_lent (tree region, location_t where) const;

  /* What some code does itself, without the functions that it calls.  */
  struct uses
  {
    /* By DECL_UID, so that their order is the same in every run.  */
    std::map<unsigned, tree> mentioned;
    std::map<unsigned, tree> written;
    std::vector<tree> callees;
    bool calls_other_file = false;
    /* The types of the functions that it calls without naming them.  */
    std::set<tree> indirect_types;
  };

private:
  /* The variants of a constructor or a destructor have one key.  */
  std::unordered_multimap<tree, uses> m_functions;
};

}

#endif

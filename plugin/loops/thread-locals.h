/* Which thread-local variables a parallel loop uses, and how.
   SPDX-License-Identifier: GPL-3.0-or-later

   In the sequential program, every iteration uses the instance of the thread
   that reached the loop.  A variable that the loop only reads must therefore
   have that instance's value on the other threads too.  One that it writes is
   scratch space, and each thread uses its own.  */

#ifndef STARPU_GCC_LOOPS_THREAD_LOCALS_H
#define STARPU_GCC_LOOPS_THREAD_LOCALS_H

#include "gcc.h"

namespace starpu_gcc::loops
{

/* The thread-locals for which an iteration uses its own thread's instance.  The
   loop reaches any other through a pointer to the caller's.  */
struct own_thread_locals
{
  std::set<tree> scratch;
  /* The thread-locals that called functions read.  A thread's instances are
     given the caller's values while it runs iterations.  */
  std::vector<tree> lent;
};

class thread_local_index
{
public:
  /* Read the FUNCTIONS of the file, before any of their loops is lowered.  */
  explicit thread_local_index (const std::vector<tree> &functions);

  /* Classify the thread-locals that the loop REGION, at WHERE, uses.  This
     throws an obstacle if the loop needs a value that cannot be lent.  */
  own_thread_locals find (tree region, location_t where) const;

  /* What some code does itself, without the functions that it calls.  */
  struct uses
  {
    std::map<unsigned, tree> mentioned;
    std::set<tree> written;
    std::vector<tree> callees;
    bool calls_other_file = false;
    /* The types of the functions that it calls without naming them.  */
    std::set<tree> indirect_types;
  };

private:
  std::unordered_map<tree, uses> m_functions;
};

}

#endif

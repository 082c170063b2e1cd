/* Giving a loop that follows `#pragma starpu parallel' a form that can be
   shared.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_LOOPS_COUNTED_H
#define STARPU_GCC_LOOPS_COUNTED_H

#include "gcc.h"

namespace starpu_gcc::loops
{

/* The loop, as it is once its function has been parsed:

     count = ...; first = 0; limit = count;
     REGION: try
       {
         advance the counters by FIRST iterations;
         for (k = first; k < limit; k++, step the counters)
           ITERATION: try { the body } finally { marker }
       }
     finally { marker; advance the counters by COUNT iterations; }

   The `try's and the markers only keep those parts recognisable while GCC
   lowers, clones and exports the function.  */
struct counted_loop
{
  /* Where the two `try's are.  */
  tree *region;
  tree *iteration;
  location_t where;
  tree first;
  tree limit;
  tree number;
  std::vector<tree> counters;
  /* What follows the region's marker.  */
  tree advance;
};

/* Bring the LOOP of FUNCTION, which is as it was written, into that form.  If
   it cannot have it, its error is kept for `report_uncounted_loops'.  */
void make_counted (tree &loop, tree function);

/* `is_region' tells whether T is the REGION of a counted loop.  `read_region'
   decodes the one at PLACE.  */
bool is_region (tree t);
counted_loop read_region (tree *place);

/* Report the errors that `make_counted' has kept, except for the loops whose
   locations are in EXCUSED.  */
void report_uncounted_loops (const std::set<location_t> &excused);

}

#endif

/* Why one call must follow another, and what would let them overlap.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_CAUSES_H
#define STARPU_GCC_RUNTIME_OBSERVATION_CAUSES_H

#include "observation/dependencies.h"

#include <map>

namespace starpu_gcc::observation
{

/* A buffer or a region of a task, as its source has it.  This keeps its own
   texts, as it may outlive the task's library.  */
struct use_source
{
  enum class kind
  {
    /* The bytes that the body was found, or is stated, to use.  */
    region,
    /* All of an extent or a registration, whatever the body does with it.  */
    whole_buffer,
    /* The same, because the compiler could not bound a subscript.  */
    anywhere_in_buffer,
    all_memory,
    stream,
    library_state
  };

  /* USE belongs to a call of OWNER.  If it is all of memory, that is because of
     what is UNBOUNDED, which CULPRIT describes unless it is null.  */
  use_source (const starpu_gcc_task &owner, const byte_access &use,
              const char *unbounded, const starpu_gcc_region *culprit);

  kind what;
  bool writes;
  text_id task;
  text_id name;
  text_id place;

  /* The advice that has been written for following each other source in each
     way, so that it is not written again at every call.  */
  std::map<std::pair<const use_source *, int>, text_id> advice;
};

/* Why the LATER use must follow the EARLIER one, whose bytes it shares.  */
cause explain_conflict (const buffer_use &later, const buffer_use &earlier);

}

#endif

/* The machine's cores, and those that StarPU leaves unused.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MACHINE_H
#define STARPU_GCC_RUNTIME_MACHINE_H

#include <optional>
#include <string>

namespace starpu_gcc
{

/* How many processors the calling thread's affinity allows.  */
int allowed_processors ();

/* The process's CPU quota in whole cores, if that is less than its affinity and
   StarPU allow.  */
std::optional<int> cores_by_quota ();

/* These need a running StarPU.  */

/* How many cores the calling thread's affinity allows.  */
int allowed_cores ();

/* How many cores drive a device, and so have no CPU worker.  */
int driving_cores ();

/* If StarPU was built for fewer cores than there are, sentences that say so and
   how to mend it, on one line with no newline.  Otherwise an empty string.  */
std::string unused_cores_advice ();

/* The variable by which the user has set the number of CPU workers, or null. */
const char *cpu_count_variable ();

}

#endif

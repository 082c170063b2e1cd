/* Numbers as people read them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_UNITS_H
#define STARPU_GCC_RUNTIME_OBSERVATION_UNITS_H

#include "observation/events.h"

namespace starpu_gcc::observation
{

/* As "1.23 ms" and "45.6 MiB".  */
std::string show_time (moment duration);
std::string show_bytes (uint64_t bytes);

/* With three significant digits, or more before the point.  */
std::string show_number (double value);

/* As "1 call" and "2 calls".  */
std::string show_count (uint64_t count, const char *noun);

}

#endif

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

/* As "25%".  */
std::string show_share (moment part, moment whole);

/* TEXT as valid UTF-8, which a file's name need not be.  A byte that is no part
   of a character becomes an escape, such as \xe9.  So does a control character,
   unless the output ALLOWS_CONTROLS.  */
std::string show_as_utf8 (const std::string &text, bool allows_controls);

/* As "1 call" and "2 calls".  */
std::string show_count (uint64_t count, const char *noun);

}

#endif

/* Keeping tasks' histories from one run to the next.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_HISTORY_FILES_H
#define STARPU_GCC_RUNTIME_HISTORY_FILES_H

#include "history.h"

#include <vector>

namespace starpu_gcc
{

struct kept_timing
{
  uint64_t size;
  uint64_t device;
  uint64_t index;
  timing measured;
};

/* A history only saves time, so failure is silent: a file that is missing or
   damaged is empty, and one that cannot be written stays as it is.  */
std::vector<kept_timing> read_history_file (uint64_t task);
void write_history_file (uint64_t task,
                         const std::vector<kept_timing> &timings);

/* Choose the folder, before the program can change its own or its variables. */
void locate_history_files ();

}

#endif

/* Where StarPU keeps its measurements of the machine.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MEASUREMENTS_H
#define STARPU_GCC_RUNTIME_MEASUREMENTS_H

#include "base/error.h"
#include "process/process-state.h"

namespace starpu_gcc
{

/* The folder that they usually go in, or an empty string if there is none.  */
std::string measurement_folder ();

/* That folder if it has room, or else another, which DEFAULTS then names to
   StarPU; or an empty string if nothing can be written anywhere.  */
std::string choose_measurement_folder (default_variables &defaults, site where);

/* Have StarPU measure HOST again, unless its files in FOLDER are all whole.  */
void discard_damaged_measurements (const std::string &folder,
                                   const std::string &host);

}

#endif

/* Where StarPU keeps its measurements of the machine.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_MEASUREMENTS_H
#define STARPU_GCC_RUNTIME_MEASUREMENTS_H

#include "base/error.h"
#include "process/process-state.h"

namespace starpu_gcc
{

/* The folder where the measurements usually go, or an empty string if there is
   none.  */
std::string measurement_folder ();

/* Choose a folder with room for the measurements.  If it is not the usual one,
   set variables in DEFAULTS that point StarPU to it.  The result is an empty
   string if no folder can be written.  */
std::string choose_measurement_folder (default_variables &defaults, site where);

/* A file lock to hold while StarPU starts.  If FOLDER lacks complete files for
   HOST, StarPU measures the machine, and the lock is exclusive so that other
   processes do not read half-written files.  Otherwise the lock is shared.  */
class measurements_lock
{
public:
  measurements_lock (const std::string &folder, const std::string &host);
  measurements_lock (const measurements_lock &) = delete;
  measurements_lock &operator= (const measurements_lock &) = delete;
  ~measurements_lock ();

private:
  int m_folder;
};

}

#endif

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

/* Hold this while StarPU starts.  It measures HOST unless that has whole files
   in FOLDER, and other processes must then wait, or they would read
   half-written ones.  Otherwise any number may start at once.  */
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

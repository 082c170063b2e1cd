/* Loading devices' drivers only for a program that has a use for them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_DRIVERS_H
#define STARPU_GCC_RUNTIME_DRIVERS_H

#include "tasks/table.h"

#include <cstdint>

namespace starpu_gcc
{

/* The kinds of device that StarPU should start, as a mask of targets: those
   that loaded TASKS have code for, or that a variable asks for, or all if the
   program calls StarPU itself.  */
uint32_t wanted_devices (task_table &tasks, site where);

/* Those of the WANTED kinds that get workers.  */
uint32_t devices_with_workers (uint32_t wanted, site where);

/* Whether the program calls StarPU itself.  */
bool uses_starpu_directly ();

/* How many CUDA devices the process sees.  */
int visible_cuda_devices ();

/* While this object exists, the calling thread is starting StarPU for the kinds
   of device in DEVICES, and other kinds are hidden from it.  Otherwise StarPU
   would load every driver and measure every GPU, even if it is to use none.
   StarPU is also kept from resetting a GPU, which would free what the program
   has put there.  */
class starting_devices
{
public:
  explicit starting_devices (uint32_t devices);
  starting_devices (const starting_devices &) = delete;
  starting_devices &operator= (const starting_devices &) = delete;
  ~starting_devices ();
};

}

#endif

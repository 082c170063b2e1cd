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

/* While this lives, StarPU finds no OpenCL platform on the calling thread.  It
   looks for them even if it is to use none, and that loads every driver.  */
class hidden_opencl
{
public:
  explicit hidden_opencl (bool hides);
  hidden_opencl (const hidden_opencl &) = delete;
  hidden_opencl &operator= (const hidden_opencl &) = delete;
  ~hidden_opencl ();
};

}

#endif

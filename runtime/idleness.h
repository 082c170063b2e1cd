/* Letting idle CPU workers sleep.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_IDLENESS_H
#define STARPU_GCC_RUNTIME_IDLENESS_H

namespace starpu_gcc
{

/* StarPU's own spin, and take cores from an OpenCL device on the CPU.  Call
   this once it has started, and the second before it stops.  */
void start_resting_workers ();
void stop_resting_workers ();

/* The calling worker runs a task.  */
void note_work ();

}

#endif

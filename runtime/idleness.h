/* Letting idle workers sleep.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_IDLENESS_H
#define STARPU_GCC_RUNTIME_IDLENESS_H

namespace starpu_gcc
{

/* StarPU's workers spin, and so take their cores from the program's own
   threads and from an OpenCL device that is the CPU.  */
void start_resting_workers ();
void stop_resting_workers ();

/* The calling worker has been given a task.  */
void note_work ();

/* Tasks may have become ready.  */
void wake_workers ();

/* A transfer may have been asked for.  */
void wake_devices ();

/* Tasks may have become ready, as the calling worker ends a task and is free
 * for one of them.  */
void wake_other_workers ();

}

#endif

/* Copying between ordinary memory and CUDA devices, by way of pinned memory.
   SPDX-License-Identifier: LGPL-2.1-or-later

   CUDA copies pageable memory on the calling thread, at one core's speed, and
   that thread is the one that should be launching kernels.  Pinning the user's
   memory takes longer than copying it, and would have to be undone before each
   `free'.  So a large copy goes in chunks through a few pinned buffers, each
   with a stream of its own: while the device reads one, the cores fill the
   next.  */

#ifndef STARPU_GCC_RUNTIME_DEVICES_BOUNCE_BUFFERS_H
#define STARPU_GCC_RUNTIME_DEVICES_BOUNCE_BUFFERS_H

#include "cpu/executor.h"

namespace starpu_gcc
{

/* Have StarPU copy vectors through bounce buffers from now on.  Idle CORES help
   to fill and empty them.  */
void use_bounce_buffers (executor &cores);

/* Free the buffers.  No copy is under way.  */
void free_bounce_buffers ();

}

#endif

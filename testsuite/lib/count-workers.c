/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Start StarPU, which calibrates it, and print its workers as a Tcl dict.  */

#include <starpu.h>
#include <stdio.h>

int
main (void)
{
  if (starpu_init (NULL) != 0)
    return 1;
  printf ("cpu %u opencl %u cuda %u\n", starpu_cpu_worker_get_count (),
          starpu_opencl_worker_get_count (), starpu_cuda_worker_get_count ());
  starpu_shutdown ();
  return 0;
}

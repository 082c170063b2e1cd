/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Call each kernel of bench/kernels once, and compare with the sequential
   build.  The sizes are far above the corpus's, so that a GPU runs many blocks
   at once.  Print how many ran on a device; under STARPU_GCC_TARGET, all must.
 */

#include "../../bench/kernels/arrays.h"
#include "../../testsuite/cuda-double/cuda-double.h"

#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>

/* Return how many tasks devices have run since the last call.  */
static int
take_device_tasks (void)
{
  int tasks = 0;
  for (int id = 0; id < (int)starpu_worker_get_count (); id++)
    {
      struct starpu_profiling_worker_info info;
      starpu_profiling_worker_get_info (id, &info);
      if (starpu_worker_get_type (id) != STARPU_CPU_WORKER)
        tasks += info.executed_tasks;
    }
  return tasks;
}

int
main (void)
{
  /* The double runs kernels on one core.  */
  int divisor = find_cuda_double () ? 8 : 1;
  int failures = 0;
  int on_devices = 0;
  for (int w = 0; generated_workloads[w].name; w++)
    {
      const struct workload *generated = &generated_workloads[w];
      int n = generated->usual_size / divisor;
      struct arrays found = new_arrays (generated, n);
      struct arrays expected = new_arrays (generated, n);
      generated->call (n, found.data);
      sequential_workloads[w].call (n, expected.data);
#pragma starpu wait

      const char *fault = NULL;
      if (take_device_tasks () > 0)
        on_devices++;
      else if (getenv ("STARPU_GCC_TARGET"))
        fault = "did not run on a device";
      if (!arrays_agree (&found, &expected))
        fault = "has a WRONG result";
      if (fault)
        fprintf (stderr, "%s %s\n", generated->name, fault);
      failures += fault != NULL;
      free_arrays (&found);
      free_arrays (&expected);
    }
  printf ("%d ran on a device\n", on_devices);
  return failures > 0;
}

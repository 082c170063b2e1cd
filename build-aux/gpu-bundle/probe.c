/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print how many GPUs CUDA finds, or start StarPU and print how many workers of
   a kind it has.
   Usage: probe gpus | cuda | opencl  */

#include <starpu.h>
#include <stdio.h>
#include <string.h>

int
main (int argc, char **argv)
{
  if (argc != 2)
    return 2;

  int count = 0;
  if (strcmp (argv[1], "gpus") == 0)
    {
      cudaError_t status = cudaGetDeviceCount (&count);
      if (status != cudaSuccess)
        fprintf (stderr, "  %s\n", cudaGetErrorString (status));
    }
  else
    {
#pragma starpu initialize
      count = starpu_worker_get_count_by_type (strcmp (argv[1], "cuda") == 0
                                                   ? STARPU_CUDA_WORKER
                                                   : STARPU_OPENCL_WORKER);
    }
  printf ("%d\n", count);
  return 0;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One device without doubles does not keep such kernels off the others.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-require opencl } */
/* { dg-options -ldl } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "opencl" } */
/* { dg-set-target-env-var POCL_DEVICES "pthread pthread" } */
/* { dg-set-target-env-var STARPU_PERF_MODEL_DIR "two-devices" } */

#define _GNU_SOURCE
#include "aux/check.h"

#include <dlfcn.h>
#include <starpu.h>

#define NEXT(name) ((__typeof__ (&name))dlsym (RTLD_NEXT, #name))

static int launches[2];

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info name, size_t size,
                 void *value, size_t *size_made)
{
  cl_int status = NEXT (clGetDeviceInfo) (device, name, size, value, size_made);
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG && value)
    {
      cl_device_id first;
      starpu_opencl_get_device (0, &first);
      if (device == first)
        *(cl_device_fp_config *)value = 0;
    }
  return status;
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel,
                        cl_uint dimensions, const size_t *offset,
                        const size_t *global, const size_t *local,
                        cl_uint count, const cl_event *events, cl_event *event)
{
  launches[starpu_worker_get_devid (starpu_worker_get_id ())]++;
  return NEXT (clEnqueueNDRangeKernel) (queue, kernel, dimensions, offset,
                                        global, local, count, events, event);
}

enum
{
  ROWS = 16,
  N = 1000
};

__attribute__ ((task, offload)) static void
halve (int n, double x[n])
{
  for (int i = 0; i < n; i++)
    x[i] = i / 2.0;
}

static double rows[ROWS][N];

int
main (void)
{
  for (int i = 0; i < ROWS; i++)
    halve (N, rows[i]);
#pragma starpu wait
  CHECK (starpu_opencl_worker_get_count () == 2);
  CHECK (launches[0] == 0 && launches[1] >= ROWS);
  for (int i = 0; i < ROWS; i++)
    CHECK (rows[i][N - 1] == (N - 1) / 2.0);
  return 0;
}

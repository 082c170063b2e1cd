/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded, this prints how many OpenCL kernels the program launched.  */

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

static long launches;

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel,
                        cl_uint dimensions, const size_t *offset,
                        const size_t *global, const size_t *local,
                        cl_uint event_count, const cl_event *events,
                        cl_event *event)
{
  __typeof__ (&clEnqueueNDRangeKernel) next = dlsym (RTLD_NEXT, __func__);
  launches++;
  return next (queue, kernel, dimensions, offset, global, local, event_count,
               events, event);
}

__attribute__ ((destructor)) static void
print_count (void)
{
  if (launches > 0)
    printf ("%ld\n", launches);
}

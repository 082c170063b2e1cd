/* SPDX-License-Identifier: GPL-3.0-or-later */
/* StarPU would wait for ever for an OpenCL kernel that has failed.  */
/* { dg-c-only } */
/* { dg-require opencl } */
/* { dg-set-target-env-var STARPU_GCC_TARGET "opencl" } */
/* { dg-shouldfail "a fault" } */
/* { dg-output "opencl-fault.c:37: starpu-gcc: error: task 'fill': a kernel failed on the opencl device" } */

#include <starpu.h>

/* PoCL's kernels cannot fail, so this does to StarPU's marker what a GPU's
   driver does to the commands behind such a kernel.  */
cl_int
clEnqueueMarker (cl_command_queue queue, cl_event *event)
{
  cl_context context;
  clGetCommandQueueInfo (queue, CL_QUEUE_CONTEXT, sizeof context, &context,
                         NULL);
  *event = clCreateUserEvent (context, NULL);
  if (starpu_task_get_current ())
    return clSetUserEventStatus (*event, CL_OUT_OF_RESOURCES);
  return clSetUserEventStatus (*event, CL_COMPLETE);
}

__attribute__ ((task)) void fill (int x[1]);

__attribute__ ((task_implementation ("opencl", fill))) void
fill_opencl (int x[1])
{
  (void)x;
}

int
main (void)
{
  int x = 0;
  fill (&x);
  return x;
}

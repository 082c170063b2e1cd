/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded, this builds the kernels of all a test's tasks as one OpenCL program,
   from the file that the variable ALL_KERNELS names.  PoCL takes longer to read
   its own headers than to build a small program.  */

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(function) ((__typeof__ (&function))dlsym (RTLD_NEXT, #function))

static cl_program whole;
static int is_built;

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count,
                           const char **strings, const size_t *lengths,
                           cl_int *status)
{
  *status = CL_SUCCESS;
  if (!whole)
    {
      char *text = NULL;
      size_t size = 0;
      FILE *file = fopen (getenv ("ALL_KERNELS"), "r");
      if (!file || getdelim (&text, &size, '\0', file) < 0)
        abort ();
      fclose (file);
      whole = NEXT (clCreateProgramWithSource) (context, 1, (const char **)&text,
                                                NULL, status);
      free (text);
    }
  NEXT (clRetainProgram) (whole);
  return whole;
}

cl_int
clBuildProgram (cl_program program, cl_uint count, const cl_device_id *devices,
                const char *options, void (*notify) (cl_program, void *),
                void *data)
{
  if (is_built++)
    return CL_SUCCESS;
  return NEXT (clBuildProgram) (program, count, devices, options, notify, data);
}

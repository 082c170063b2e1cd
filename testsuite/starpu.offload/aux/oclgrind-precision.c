/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Oclgrind computes with the host's arithmetic, but does not say that it rounds
   correctly or keeps subnormals, so tasks that need either would stay on the
   CPU, unchecked.  Preloaded, this says it for Oclgrind.  */

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info name, size_t size,
                 void *value, size_t *size_used)
{
  __typeof__ (clGetDeviceInfo) *next = dlsym (RTLD_NEXT, "clGetDeviceInfo");
  cl_int status = next (device, name, size, value, size_used);
  if (status == CL_SUCCESS && value && name == CL_DEVICE_SINGLE_FP_CONFIG)
    *(cl_device_fp_config *)value
        |= CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | CL_FP_DENORM;
  return status;
}

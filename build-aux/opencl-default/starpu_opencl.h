/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* As in CL/cl_version.h.  Left to itself, StarPU's header chooses OpenCL 1.0,
   which has no sub-buffers.  */

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include_next <starpu_opencl.h>

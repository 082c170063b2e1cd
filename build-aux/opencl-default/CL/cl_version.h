/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Default to OpenCL 1.2, which the runtime uses; with no version chosen,
   the OpenCL headers print a message.  Unlike -D on the command line, this
   lets a program define another version without a warning.  */

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include_next <CL/cl_version.h>

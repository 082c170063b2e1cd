/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An OpenCL device that is a CPU, with CLBlast for a peer if there is one.  */

#include "platform.h"

#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef HAVE_CLBLAST
#include <clblast_c.h>

static void
check (CLBlastStatusCode status)
{
  if (status == CLBlastSuccess)
    return;
  fprintf (stderr, "CLBlast failed with status %d\n", status);
  _Exit (EXIT_FAILURE);
}

__attribute__ ((task)) static void library_gemv (int n,
                                                 CLBlastTranspose transpose,
                                                 const float a[n][n],
                                                 const float x[n], float y[n]);

__attribute__ ((task_implementation ("opencl", library_gemv))) static void
clblast_gemv (int n, CLBlastTranspose transpose, const float a[n][n],
              const float x[n], float y[n])
{
  cl_command_queue queue;
  starpu_opencl_get_current_queue (&queue);
  check (CLBlastSgemv (CLBlastLayoutRowMajor, transpose, n, n, 1, (cl_mem)a, 0,
                       n, (cl_mem)x, 0, 1, 0, (cl_mem)y, 0, 1, &queue, NULL));
}

__attribute__ ((task)) static void
library_sgemm (int n, const float a[n][n], const float b[n][n], float c[n][n]);

__attribute__ ((task_implementation ("opencl", library_sgemm))) static void
clblast_sgemm (int n, const float a[n][n], const float b[n][n], float c[n][n])
{
  cl_command_queue queue;
  starpu_opencl_get_current_queue (&queue);
  check (CLBlastSgemm (CLBlastLayoutRowMajor, CLBlastTransposeNo,
                       CLBlastTransposeNo, n, n, n, 1, (cl_mem)a, 0, n,
                       (cl_mem)b, 0, n, 1, (cl_mem)c, 0, n, &queue, NULL));
}

__attribute__ ((task)) static void library_dgemm (int n, const double a[n][n],
                                                  const double b[n][n],
                                                  double c[n][n]);

__attribute__ ((task_implementation ("opencl", library_dgemm))) static void
clblast_dgemm (int n, const double a[n][n], const double b[n][n],
               double c[n][n])
{
  cl_command_queue queue;
  starpu_opencl_get_current_queue (&queue);
  check (CLBlastDgemm (CLBlastLayoutRowMajor, CLBlastTransposeNo,
                       CLBlastTransposeNo, n, n, n, 1, (cl_mem)a, 0, n,
                       (cl_mem)b, 0, n, 0, (cl_mem)c, 0, n, &queue, NULL));
}

static void
call_gemv (int n, void *const arrays[])
{
  library_gemv (n, CLBlastTransposeNo, arrays[0], arrays[1], arrays[2]);
}

static void
call_gemv_transposed (int n, void *const arrays[])
{
  library_gemv (n, CLBlastTransposeYes, arrays[0], arrays[1], arrays[2]);
}

static void
call_sgemm (int n, void *const arrays[])
{
  library_sgemm (n, arrays[0], arrays[1], arrays[2]);
}

static void
call_dgemm (int n, void *const arrays[])
{
  library_dgemm (n, arrays[0], arrays[1], arrays[2]);
}
#endif

static const struct peer peers[] = {
#ifdef HAVE_CLBLAST
  { "gemv", "CLBlast", call_gemv, 0, false, NULL },
  { "gemv_transposed", "CLBlast", call_gemv_transposed, 0, false, NULL },
  { "sgemm", "CLBlast", call_sgemm, 0, false, NULL },
  { "dgemm", "CLBlast", call_dgemm, 0, false, NULL },
#endif
  { 0 },
};

__attribute__ ((task)) static void fetch (uint64_t bytes,
                                          const char data[bytes]);

__attribute__ ((task_implementation ("opencl", fetch))) static void
fetch_opencl (uint64_t bytes, const char data[bytes])
{
  (void)data;
}

static bool
find_device (void)
{
  setenv ("STARPU_NCUDA", "0", 1);
  setenv ("STARPU_OPENCL_ONLY_ON_CPUS", "1", 1);
  /* The threads of PoCL, before its version 4 and since.  */
  setenv ("POCL_MAX_PTHREAD_COUNT", "2", 0);
  setenv ("POCL_CPU_MAX_CU_COUNT", "2", 0);

  cl_platform_id vendors[16];
  cl_uint count = 0;
  clGetPlatformIDs (16, vendors, &count);
  for (cl_uint v = 0; v < count && v < 16; v++)
    {
      cl_device_id device;
      if (clGetDeviceIDs (vendors[v], CL_DEVICE_TYPE_CPU, 1, &device, NULL)
          == CL_SUCCESS)
        return true;
    }
  return false;
}

const struct platform platform = { "opencl", true, peers, find_device, fetch };

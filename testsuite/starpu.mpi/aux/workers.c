/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Print a line for each rank.  With the argument "cores", it has the rank's
   processors; otherwise the PCI buses of its CUDA and OpenCL workers.

   OPENCL_BUSES is a list of numbers, and makes that many of PoCL's devices pass
   for GPUs on those buses.  CUDA_EXTRA_DEVICES is added to the count of CUDA
   devices, since the double has no more than StarPU has room for.  */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <starpu-gcc.h>
#include <starpu.h>
#include <stdio.h>
#include <string.h>

#define NEXT(function) ((__typeof__ (&function)) dlsym (RTLD_NEXT, #function))

#ifdef STARPU_USE_CUDA
cudaError_t
cudaGetDeviceCount (int *count)
{
  cudaError_t status = NEXT (cudaGetDeviceCount) (count);
  if (getenv ("CUDA_EXTRA_DEVICES"))
    *count += atoi (getenv ("CUDA_EXTRA_DEVICES"));
  return status;
}
#endif

#ifdef STARPU_USE_OPENCL
static cl_device_id pocl_devices[8];

/* The bus of DEVICE, or 0 if it stays a CPU.  */
static cl_uint
bus_of (cl_device_id device)
{
  char *rest = getenv ("OPENCL_BUSES");
  for (int i = 0; rest && pocl_devices[i]; i++)
    {
      cl_uint bus = strtoul (rest, &rest, 10);
      if (pocl_devices[i] == device)
        return bus;
    }
  return 0;
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type types, cl_uint room,
                cl_device_id *devices, cl_uint *count)
{
  NEXT (clGetDeviceIDs) (platform, CL_DEVICE_TYPE_ALL, 7, pocl_devices, NULL);
  cl_uint found = 0;
  for (cl_device_id *each = pocl_devices; *each; each++)
    if (types & (bus_of (*each) ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU))
      if (found++ < room)
        devices[found - 1] = *each;
  if (count)
    *count = found;
  return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

/* Devices on even buses answer as NVIDIA's driver does, and the others as
   cl_khr_pci_bus_info says.  */
cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info what, size_t size,
                 void *value, size_t *used)
{
  enum { NV_BUS = 0x4008, NV_SLOT, NV_DOMAIN, KHR_BUS_INFO = 0x410F };
  cl_uint bus = bus_of (device);
  if (bus && what == CL_DEVICE_TYPE)
    *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  else if (bus && bus % 2 == 0 && what >= NV_BUS && what <= NV_DOMAIN)
    *(cl_uint *)value = what == NV_BUS ? bus : 0;
  else if (bus % 2 == 1 && what == KHR_BUS_INFO)
    memcpy (value, (cl_uint[]){ 0, bus, 0, 0 }, size);
  else
    return NEXT (clGetDeviceInfo) (device, what, size, value, used);
  return CL_SUCCESS;
}
#endif

static void
list_devices (FILE *line)
{
  for (unsigned worker = 0; worker < starpu_worker_get_count (); worker++)
    {
#ifdef STARPU_USE_CUDA
      if (starpu_worker_get_type (worker) == STARPU_CUDA_WORKER)
        fprintf (line, " cuda%d", starpu_cuda_get_device_properties (worker)->pciBusID);
#endif
#ifdef STARPU_USE_OPENCL
      if (starpu_worker_get_type (worker) == STARPU_OPENCL_WORKER)
        {
          cl_device_id device;
          starpu_opencl_get_device (starpu_worker_get_devid (worker), &device);
          fprintf (line, " opencl%u", bus_of (device));
        }
#endif
    }
}

static void
list_processors (FILE *line)
{
  cpu_set_t own;
  sched_getaffinity (0, sizeof own, &own);
  for (int i = 0; i < CPU_SETSIZE; i++)
    if (CPU_ISSET (i, &own))
      fprintf (line, " %d", i);
}

int
main (int argc, char **argv)
{
#pragma starpu initialize distributed
  static char own[8192], all[16][sizeof own];
  FILE *line = fmemopen (own, sizeof own, "w");
  if (argc > 1 && strcmp (argv[1], "cores") == 0)
    list_processors (line);
  else
    list_devices (line);
  fclose (line);
  MPI_Gather (own, sizeof own, MPI_CHAR, all, sizeof own, MPI_CHAR, 0, MPI_COMM_WORLD);
  for (int i = 0; starpu_gcc_rank () == 0 && i < starpu_gcc_ranks (); i++)
    printf ("{%s}\n", all[i] + (*all[i] == ' '));
  return 0;
}

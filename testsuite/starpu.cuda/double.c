/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The double is as strict as the CUDA tests rely on it to be.  */
/* { dg-no-oracle } */
/* { dg-options -ldl } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-set-target-env-var LD_PRELOAD $cuda_double } */

#include "../starpu.run/aux/check.h"
#include "../cuda-double/cuda-double.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

static int *device;
static int host;

static void
increment (void *counter)
{
  ++*(int *)counter;
}

static void
touch_device_memory (void)
{
  *(volatile int *)device = 1;
}

static void
copy_in_wrong_direction (void)
{
  cudaMemcpy (device, &host, sizeof host, cudaMemcpyDeviceToHost);
}

static void
free_before_queued_copy (void)
{
  cudaMemcpyAsync (&host, device, sizeof host, cudaMemcpyDefault, NULL);
  cudaFree (device);
  cudaDeviceSynchronize ();
}

static void
check_dies (void (*mistake) (void), int expected_signal)
{
  pid_t child = fork ();
  if (child == 0)
    {
      struct rlimit no_core = { 0, 0 };
      setrlimit (RLIMIT_CORE, &no_core);
      close (STDERR_FILENO);
      mistake ();
      _exit (0);
    }
  int status;
  CHECK (waitpid (child, &status, 0) == child);
  CHECK (WIFSIGNALED (status) && WTERMSIG (status) == expected_signal);
}

static void
check_work_is_deferred (const struct cuda_double *cuda)
{
  cudaStream_t stream;
  cudaEvent_t event;
  int result = 0;

  cudaStreamCreateWithFlags (&stream, cudaStreamNonBlocking);
  cudaEventCreateWithFlags (&event, cudaEventDisableTiming);
  cuda->take_counts ();

  host = 41;
  cudaMemcpyAsync (device, &host, sizeof host, cudaMemcpyDefault, stream);
  cuda->queue_kernel (stream, increment, device);
  cudaMemcpyAsync (&result, device, sizeof host, cudaMemcpyDefault, stream);
  cudaEventRecord (event, stream);
  cuda->queue_kernel (stream, increment, &result);

  CHECK (cudaStreamSynchronize (NULL) == cudaSuccess && result == 0);
  CHECK (cudaEventQuery (event) == cudaErrorNotReady && result == 0);
  CHECK (cudaEventQuery (event) == cudaSuccess && result == 42);
  CHECK (cudaStreamSynchronize (stream) == cudaSuccess && result == 43);

  struct cuda_double_counts counts = cuda->take_counts ();
  CHECK (counts.to_device.copies == 1 && counts.to_host.copies == 1);
  CHECK (counts.to_device.bytes == sizeof host && counts.kernels == 2);
}

int
main (void)
{
  const struct cuda_double *cuda = find_cuda_double ();
  CHECK (cuda && cudaMalloc ((void **)&device, sizeof host) == cudaSuccess);

  cudaMemcpy (&host, device, sizeof host, cudaMemcpyDeviceToHost);
  CHECK (host != 0);

  int pair[2];
  CHECK (cudaMemcpy (pair, device, sizeof pair, cudaMemcpyDeviceToHost)
         == cudaErrorInvalidValue);
  CHECK (cudaGetLastError () == cudaErrorInvalidValue);
  CHECK (cudaGetLastError () == cudaSuccess);
  CHECK (cudaFreeHost (pair) == cudaErrorInvalidValue);

  check_work_is_deferred (cuda);
  check_dies (touch_device_memory, SIGSEGV);
  check_dies (copy_in_wrong_direction, SIGABRT);
  check_dies (free_before_queued_copy, SIGSEGV);
  return 0;
}

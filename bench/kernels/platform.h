/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What differs between the program for an OpenCL CPU device and that for a
   CUDA GPU.  Each has a file that defines `platform'.  */

#ifndef BENCH_KERNELS_PLATFORM_H
#define BENCH_KERNELS_PLATFORM_H

#include "workloads.h"

#include <stdbool.h>
#include <stdint.h>

/* A task that a generated kernel is compared with, on the same device.  */
struct peer
{
  const char *workload;
  const char *name;
  call_function *call;
  /* In place of the workload's usual size, unless it is 0.  */
  int size;
  /* It moves as many bytes as the workload, but has another result.  */
  bool only_copies;
  /* Return whether its library is here.  Null if it always is.  */
  bool (*find_library) (void);
};

struct platform
{
  /* For STARPU_GCC_TARGET.  */
  const char *target;
  /* Whether to time the sequential build, and so workloads with no peer.  */
  bool times_sequential;
  /* A null name ends the list.  */
  const struct peer *peers;
  /* Choose the device before StarPU starts; false if there is none.  */
  bool (*find_device) (void);
  /* A task that does nothing but need DATA on the device.  */
  void (*fetch) (uint64_t bytes, const char data[bytes]);
};

extern const struct platform platform;

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Count the copies between two points of a test.  */

#ifndef COPIES_H
#define COPIES_H

#include "../../cuda-double/cuda-double.h"
#include "../../starpu.run/aux/check.h"

#include <starpu.h>

/* Return the transfers on all of StarPU's buses since the last call.  */
static int
take_bus_transfers (void)
{
  int transfers = 0;
  for (int bus = 0; bus < starpu_bus_get_count (); bus++)
    {
      struct starpu_profiling_bus_info info;
      starpu_bus_get_profiling_info (bus, &info);
      transfers += info.transfer_count;
    }
  return transfers;
}

static void
start_counting_copies (void)
{
  /* StarPU's first start on a machine makes copies, to measure it.  */
#pragma starpu initialize
  starpu_profiling_status_set (STARPU_PROFILING_ENABLE);
  take_bus_transfers ();
  if (find_cuda_double ())
    find_cuda_double ()->take_counts ();
}

/* Check the copies, each of BYTES, since the last check.  StarPU's count is
   there on a real GPU too; the double's also sees what bypasses StarPU.  */
static void
check_copies (size_t bytes, size_t to_cuda, size_t from_cuda, size_t opencl)
{
  CHECK ((size_t)take_bus_transfers () == to_cuda + from_cuda + opencl);
  if (!find_cuda_double ())
    return;

  struct cuda_double_counts counts = find_cuda_double ()->take_counts ();
  CHECK (counts.to_device.copies == to_cuda);
  CHECK (counts.to_device.bytes == to_cuda * bytes);
  CHECK (counts.to_host.copies == from_cuda);
  CHECK (counts.to_host.bytes == from_cuda * bytes);
  CHECK (counts.within_device.copies + counts.within_host.copies == 0);
}

#endif

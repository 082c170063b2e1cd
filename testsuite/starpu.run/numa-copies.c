/* SPDX-License-Identifier: GPL-3.0-or-later */
/* STARPU_USE_NUMA makes no copies of the memory that calls work on.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-options -ldl } */
/* { dg-set-target-env-var HWLOC_SYNTHETIC "node:2 core:1 pu:1" } */
/* { dg-set-target-env-var STARPU_USE_NUMA "1" } */
/* { dg-set-target-env-var STARPU_PERF_MODEL_DIR "two-nodes" } */

#define _GNU_SOURCE
#include "aux/check.h"

#include <dlfcn.h>
#include <stdlib.h>

int
main (void)
{
#pragma starpu initialize
  /* A program that names StarPU's functions keeps the variable's effect.  */
  unsigned (*count_nodes) (void)
      = dlsym (RTLD_DEFAULT, "starpu_memory_nodes_get_numa_count");
  CHECK (count_nodes () == 1);
  CHECK (getenv ("STARPU_USE_NUMA"));
  return 0;
}

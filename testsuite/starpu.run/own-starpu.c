/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program may start and stop StarPU itself.  */
/* { dg-do run } */
/* { dg-once } */
/* { dg-no-oracle } */

#include "aux/check.h"
#include <starpu.h>

__attribute__ ((task)) static void
increment (int *cell)
{
  linger ();
  ++*cell;
}

static void
start_one_worker (void)
{
  struct starpu_conf conf;
  starpu_conf_init (&conf);
  conf.ncpus = 1;
  conf.nopencl = conf.ncuda = 0;
  CHECK (starpu_init (&conf) == 0);
}

int
main (void)
{
  int cell[1] = { 0 };

  /* The harness may have set it, and it would win.  */
  unsetenv ("STARPU_NCPU");
  start_one_worker ();
#pragma starpu initialize
  CHECK (starpu_cpu_worker_get_count () == 1);
#pragma starpu register cell
  increment (cell);
#pragma starpu shutdown
  CHECK (cell[0] == 1 && starpu_is_initialized ());
  starpu_shutdown ();
  CHECK (!starpu_is_initialized ());

  /* With no pragma to start or stop, and a scope that ends too late.  */
  start_one_worker ();
  {
    int outlives[4] __attribute__ ((registered, heap_allocated)) = { 5 };
    increment (outlives);
    starpu_task_wait_for_all ();
    starpu_shutdown ();
    CHECK (!starpu_is_initialized () && outlives[0] == 6);
  }
  CHECK (!starpu_is_initialized ());
  return 0;
}

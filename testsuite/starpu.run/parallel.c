/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tasks run beside the caller and beside each other.  Each party waits to
   meet the others, so a run that is in truth sequential never ends.  */
/* { dg-do run } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <pthread.h>

static pthread_barrier_t host_and_two_tasks __attribute__ ((untracked));

__attribute__ ((task)) static void
meet (const int *shared, int *own)
{
  pthread_barrier_wait (&host_and_two_tasks);
  *own += *shared;
}

static void (*volatile meet_through_pointer) (const int *, int *) = meet;

int
main (void)
{
  int shared[1] = { 5 }, cells[2] = { 1, 2 }, unrelated[1] = { 0 };
  pthread_barrier_init (&host_and_two_tasks, NULL, 3);
#pragma starpu register shared
#pragma starpu register &cells[0], 1
#pragma starpu register &cells[1], 1

  /* Neither a common input nor adjacent outputs order two tasks.  */
  meet (shared, &cells[0]);
  meet_through_pointer (shared, &cells[1]);

  /* Nor do these wait for tasks that use other memory.  */
#pragma starpu register unrelated
#pragma starpu acquire unrelated
#pragma starpu release unrelated
#pragma starpu unregister unrelated

  pthread_barrier_wait (&host_and_two_tasks);
#pragma starpu unregister shared
#pragma starpu unregister &cells[0]
#pragma starpu unregister &cells[1]
  CHECK (cells[0] == 6 && cells[1] == 7);
  return 0;
}

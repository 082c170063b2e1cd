/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where calls run as their cost changes.  The bounds are loose, so that a busy
   machine meets them too.  */
/* { dg-options "-fplugin-arg-starpu-no-warn=mutable-global" } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "1" } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */

#include "aux/check.h"

#include <starpu.h>
#include <stdatomic.h>

static atomic_long in_caller, in_batches, alone;

/* A task that is seen to call this would always get a worker.  */
struct starpu_task *(*_Atomic current_task) (void) = starpu_task_get_current;

static void
count_route (void)
{
  struct starpu_task *task = current_task ();
  if (!task)
    in_caller++;
  else if (task->cl_arg)
    alone++;
  else
    in_batches++;
}

static void
reset_counts (void)
{
#pragma starpu wait
  in_caller = in_batches = alone = 0;
}

struct job
{
  int sleep, spin, runs;
};

static atomic_int sleeping, most_sleeping, finished;

/* Nothing but its data tells how long it takes.  */
__attribute__ ((task)) static void
work (struct job job[1])
{
  count_route ();
  for (volatile int i = 0; i < job->spin; i++)
    ;
  if (job->sleep)
    {
      if (++sleeping > most_sleeping)
        most_sleeping = sleeping;
      usleep (job->sleep);
      sleeping--;
    }
  job->runs++;
  finished++;
}

enum
{
  JOBS = 64
};

static struct job jobs[JOBS];

static void
call_many (int calls, int spin)
{
  reset_counts ();
  for (int i = 0; i < JOBS; i++)
    jobs[i] = (struct job){ 0, spin, 0 };
  for (int i = 0; i < calls; i++)
    work (&jobs[i % JOBS]);
}

/* Long calls after short ones of SPIN steps overlap again.  */
static void
turn_long (int spin)
{
  static struct job slow[8];
  for (int i = 0; i < 8; i++)
    slow[i] = (struct job){ 20000, 0, 0 };
  most_sleeping = 0;
  call_many (100 * JOBS, spin);
  for (int i = 0; i < 8; i++)
    work (&slow[i]);
#pragma starpu wait
  CHECK (most_sleeping >= 2);
  CHECK (jobs[JOBS - 1].runs == 100 && slow[7].runs == 1);
}

int
main (void)
{
  call_many (500000, 0);
#pragma starpu wait
  CHECK (in_caller > 250000 && alone < 100000);

  call_many (8000, 40000);
#pragma starpu wait
  CHECK (in_batches > 1000 && alone < 4000);

  /* A batch needs no `wait' to start, and StarPU's own covers it.  */
  finished = 0;
  call_many (5 * JOBS, 10000);
  while (finished < 5 * JOBS)
    usleep (100);
  call_many (5 * JOBS, 10000);
  starpu_task_wait_for_all ();
  CHECK (finished == 10 * JOBS);

  turn_long (0);
  turn_long (2000);
  return 0;
}

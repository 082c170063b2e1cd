/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What holds of short calls however the clock goes.  unit/grain.cc tests which
   route they take.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "1" } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */

#include "aux/check.h"

#include <pthread.h>
#include <starpu.h>
#include <stdatomic.h>

struct job
{
  int spin, sleep, meets, runs;
};

enum
{
  JOBS = 64
};

static struct job jobs[JOBS];
static atomic_int finished __attribute__ ((untracked));
static pthread_barrier_t pair __attribute__ ((untracked));

/* Nothing but its data tells how long it takes.  */
__attribute__ ((task)) static void
work (struct job job[1])
{
  for (volatile int i = 0; i < job->spin; i++)
    ;
  if (job->sleep)
    usleep (job->sleep);
  if (job->meets)
    pthread_barrier_wait (&pair);
  job->runs++;
  finished++;
}

static void
call_many (int calls, struct job each)
{
#pragma starpu wait
  finished = 0;
  for (int i = 0; i < JOBS; i++)
    jobs[i] = each;
  for (int i = 0; i < calls; i++)
    work (&jobs[i % JOBS]);
}

int
main (void)
{
  pthread_barrier_init (&pair, NULL, 2);
  for (int spin = 0; spin <= 20000; spin += 10000)
    {
      /* Calls need no `wait' to start, and StarPU's own covers them.  */
      call_many (5 * JOBS, (struct job){ .spin = spin });
      while (finished < 5 * JOBS)
        usleep (100);
      call_many (5 * JOBS, (struct job){ .spin = spin });
      starpu_task_wait_for_all ();
      CHECK (finished == 5 * JOBS);

      /* After two long calls, no more run in the caller.  */
      call_many (100 * JOBS, (struct job){ .spin = spin });
      call_many (2, (struct job){ .sleep = 20000 });
      call_many (1, (struct job){ .meets = 1 });
      pthread_barrier_wait (&pair);
      call_many (2, (struct job){ .meets = 1 });
    }
#pragma starpu wait
  return 0;
}

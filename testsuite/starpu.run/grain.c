/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where calls run as their cost changes.  */
/* { dg-options "-fplugin-arg-starpu-no-warn=mutable-global" } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "1" } */
/* { dg-set-target-env-var STARPU_NCPU "2" } */

#include "aux/check.h"

#include <starpu.h>
#include <stdatomic.h>

enum route
{
  IN_CALLER,
  IN_BATCH,
  ALONE,
  ROUTES
};

/* A task that is seen to call this would always get a worker.  */
struct starpu_task *(*_Atomic current_task) (void) = starpu_task_get_current;

static enum route
current_route (void)
{
  struct starpu_task *task = current_task ();
  return !task ? IN_CALLER : task->cl_arg ? ALONE : IN_BATCH;
}

/* Jobs share no cache line, or a tiny call would not be tiny on a worker.  */
struct job
{
  _Alignas(128) int sleep;
  int spin;
  int runs[ROUTES];
};

static atomic_int sleeping, most_sleeping, finished, contended;

/* As if a cache line had to come from other cores.  */
static void
lose_two_microseconds (void)
{
  for (double start = starpu_timing_now (); starpu_timing_now () < start + 2;)
    ;
}

/* Nothing but its data tells how long it takes.  */
__attribute__ ((task)) static void
work (struct job job[1])
{
  for (volatile int i = 0; i < job->spin; i++)
    ;
  if (job->sleep)
    {
      if (++sleeping > most_sleeping)
        most_sleeping = sleeping;
      usleep (job->sleep);
      sleeping--;
    }
  enum route route = current_route ();
  if (contended && route != IN_CALLER)
    lose_two_microseconds ();
  job->runs[route]++;
  if (job->spin)
    finished++;
}

enum
{
  JOBS = 64,
  SLOW_JOBS = 8,
  TRIES = 5
};

static struct job jobs[JOBS];

static void
call_many (int calls, int spin)
{
#pragma starpu wait
  for (int i = 0; i < JOBS; i++)
    jobs[i] = (struct job){ .spin = spin };
  for (int i = 0; i < calls; i++)
    work (&jobs[i % JOBS]);
}

static int
runs_of (const struct job *job)
{
  return job->runs[IN_CALLER] + job->runs[IN_BATCH] + job->runs[ALONE];
}

static int
calls_by (enum route route)
{
#pragma starpu wait
  int calls = 0;
  for (int i = 0; i < JOBS; i++)
    calls += jobs[i].runs[route];
  return calls;
}

static int
stay_in_caller (int spin)
{
  call_many (500000, spin);
  return calls_by (IN_CALLER) > 250000 && calls_by (ALONE) < 100000;
}

static int
go_in_batches (int spin)
{
  call_many (8000, spin);
  return calls_by (IN_BATCH) > 1000 && calls_by (ALONE) < 4000;
}

/* Even if they seem longer in a batch.  Once could be by chance.  */
static int
come_back_once_tiny (int spin)
{
  int came_back = 1;
  for (int i = 0; i < 5 && came_back; i++)
    {
      call_many (10 * JOBS, spin);
#pragma starpu wait
      contended = 1;
      came_back = stay_in_caller (0);
      contended = 0;
    }
  return came_back;
}

static int
overlap_once_long (int spin)
{
  static struct job slow[SLOW_JOBS];
  for (int i = 0; i < SLOW_JOBS; i++)
    slow[i] = (struct job){ .sleep = 20000 };
  most_sleeping = 0;
  call_many (100 * JOBS, spin);
  for (int i = 0; i < SLOW_JOBS; i++)
    work (&slow[i]);
#pragma starpu wait
  CHECK (runs_of (&jobs[JOBS - 1]) == 100);
  CHECK (runs_of (&slow[SLOW_JOBS - 1]) == 1);
  return most_sleeping >= 2;
}

/* Whether calls of SPIN steps BEHAVE so.  Routes follow the clock, and to the
   runtime a call that a busy machine interrupts is a long one.  */
static int
calls_do (int (*behave) (int), int spin)
{
  for (int i = 0; i < TRIES; i++)
    if (behave (spin))
      return 1;
  return 0;
}

int
main (void)
{
  CHECK (calls_do (stay_in_caller, 0));
  CHECK (calls_do (go_in_batches, 40000));

  /* A batch needs no `wait' to start, and StarPU's own covers it.  */
  finished = 0;
  call_many (5 * JOBS, 10000);
  while (finished < 5 * JOBS)
    usleep (100);
  call_many (5 * JOBS, 10000);
  starpu_task_wait_for_all ();
  CHECK (finished == 10 * JOBS);

  CHECK (calls_do (come_back_once_tiny, 20000));
  CHECK (calls_do (overlap_once_long, 0));
  CHECK (calls_do (overlap_once_long, 2000));
  return 0;
}

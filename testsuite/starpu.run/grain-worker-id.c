/* However short, a task that asks for its worker has one.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-output "^2000 2000" } */

#include <starpu.h>
#include <stdio.h>

static int
has_worker (void)
{
  return starpu_worker_get_id () >= 0;
}

__attribute__ ((task)) static void
count_workers (int count[1])
{
  *count += has_worker ();
}

__attribute__ ((task)) static void
count_tasks (int count[1])
{
  *count += starpu_task_get_current () != NULL;
}

int
main (void)
{
  int workers = 0, tasks = 0;
  for (int i = 0; i < 2000; i++)
    {
      count_workers (&workers);
      count_tasks (&tasks);
#pragma starpu wait
    }
  printf ("%d %d\n", workers, tasks);
}

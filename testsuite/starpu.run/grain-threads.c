/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Calls that run in their callers stay ordered across threads, and keep no
   other thread waiting.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-options "-pthread" } */

#include "aux/check.h"

#include <pthread.h>
#include <stdatomic.h>

enum
{
  THREADS = 3,
  CALLS = 100000
};

static long shared, apart;
static atomic_int meeting;

__attribute__ ((task)) static void
increment (long counter[1])
{
  long before = *counter;
  /* Until another thread has made a call of its own.  */
  if (counter == &apart && before == CALLS)
    for (meeting = 1; meeting == 1;)
      usleep (100);
  *counter = before + 1;
}

static void *
hammer (void *unused)
{
  for (int i = 0; i < CALLS; i++)
    increment (&shared);
  return unused;
}

static void *
meet (void *unused)
{
  while (meeting == 0)
    usleep (100);
  increment (&shared);
  meeting = 2;
  increment (&apart);
  return unused;
}

int
main (void)
{
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    pthread_create (&threads[i], NULL, hammer, NULL);
  for (int i = 0; i < THREADS; i++)
    pthread_join (threads[i], NULL);
#pragma starpu wait
  CHECK (shared == THREADS * CALLS);

  pthread_create (&threads[0], NULL, meet, NULL);
  for (int i = 0; i <= CALLS; i++)
    increment (&apart);
  pthread_join (threads[0], NULL);
#pragma starpu wait
  CHECK (apart == CALLS + 2 && shared == THREADS * CALLS + 1);
  return 0;
}

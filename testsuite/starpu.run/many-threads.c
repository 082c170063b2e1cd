/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Many host threads start StarPU at once, and share buffers: a reduction, a
   commuting total, and a counter that they acquire in turn.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-options "-pthread" } */

#include "aux/check.h"
#include <pthread.h>

enum
{
  THREADS = 32,
  ROUNDS = 4
};

static pthread_barrier_t start;
static int cells[THREADS], reduced, commuted, counter[1];

__attribute__ ((task)) static void
increment (int cell[1])
{
  ++*cell;
}

__attribute__ ((task)) static void
collect (const int cell[1], __attribute__ ((reduction ("+"))) int sum[1],
         __attribute__ ((commute)) int total[1])
{
  *sum += *cell;
  *total += *cell;
}

static void *
work (void *argument)
{
  int *own = argument;
  pthread_barrier_wait (&start);
  for (int round = 1; round <= ROUNDS; round++)
    {
      increment (own);
      collect (own, &reduced, &commuted);
      increment (counter);
#pragma starpu acquire counter
      ++*counter;
#pragma starpu release counter
      if (round % 2)
        {
#pragma starpu wait own, 1
        }
      else
        {
#pragma starpu wait
        }
      CHECK (*own == round);
    }
  return NULL;
}

int
main (void)
{
  pthread_t threads[THREADS];
  pthread_barrier_init (&start, NULL, THREADS);
#pragma starpu register counter
  for (int i = 0; i < THREADS; i++)
    CHECK (pthread_create (&threads[i], NULL, work, &cells[i]) == 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join (threads[i], NULL);
#pragma starpu unregister counter
#pragma starpu wait
  CHECK (*counter == 2 * THREADS * ROUNDS);
  CHECK (reduced == THREADS * ROUNDS * (ROUNDS + 1) / 2 && commuted == reduced);
  return 0;
}

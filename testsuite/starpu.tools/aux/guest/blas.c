/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How many threads OpenBLAS would use inside calls that keep two workers busy. */

#include <pthread.h>
#include <stdio.h>

int openblas_get_num_threads (void);
void openblas_set_num_threads (int);

static pthread_barrier_t pair;

__attribute__ ((task)) static void
ask (int threads[1])
{
  pthread_barrier_wait (&pair);
  *threads = openblas_get_num_threads ();
  pthread_barrier_wait (&pair);
}

int
main (void)
{
  int threads[2];
  pthread_barrier_init (&pair, NULL, 2);
  openblas_set_num_threads (3);
  ask (&threads[0]);
  ask (&threads[1]);
#pragma starpu wait
  printf ("%d in the tasks, %d afterwards\n", threads[0] * threads[1],
          openblas_get_num_threads ());
}

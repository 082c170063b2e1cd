/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A small, correct program, which prints "3 6 9 12".  It succeeds only if the
   task ran on another thread.  */

#include "scale.h"
#include <pthread.h>

#define COUNT 4
#define PRAGMA(...) _Pragma (#__VA_ARGS__)

static pthread_t worker;

void
scale (int count, const int *input, int *result, short factor)
{
  int last = count - 1;
  __atomic_store_n (&worker, pthread_self (), __ATOMIC_RELAXED); /* breakpoint */
  for (int i = 0; i <= last; i++)
    result[i] = factor * input[i];
}

int
main (void)
{
  int input[COUNT] __attribute__ ((registered, heap_allocated))
  = { 1, 2, 3, 4 };
  int result[COUNT];

  PRAGMA (starpu register result, COUNT)
  scale (2, input, result, 3);
#pragma starpu wait
  scale (COUNT - 1, input + 1, result + 1, 3);
  finish (result);
  printf ("%d %d %d %d\n", result[0], result[1], result[2], result[3]);
  return pthread_equal (worker, pthread_self ());
}

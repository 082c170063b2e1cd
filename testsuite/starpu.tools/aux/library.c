/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A shared library that exports a task, and a function that uses it.  */

#include <pthread.h>

#pragma GCC visibility push(default)
void note_thread (pthread_t *thread) __attribute__ ((task));
int runs_on_worker (void);
#pragma GCC visibility pop

void
note_thread (pthread_t *thread)
{
  *thread = pthread_self ();
}

int
runs_on_worker (void)
{
  pthread_t thread[1] = { pthread_self () };
#pragma starpu register thread
  note_thread (thread);
#pragma starpu unregister thread
  return !pthread_equal (thread[0], pthread_self ());
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pass memory that the program registered to a task of the library.  */

#include <pthread.h>

void note_thread (pthread_t *thread) __attribute__ ((task));
int runs_on_worker (void);

int
main (void)
{
  pthread_t thread[1] = { pthread_self () };
#pragma starpu register thread
  note_thread (thread);
#pragma starpu unregister thread
  return pthread_equal (thread[0], pthread_self ()) || !runs_on_worker ();
}

/* For tests of what is waited for: tasks that end long after their call.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <stdio.h>
#include <unistd.h>

static int finished;

/* The start of a task's body.  */
static inline void
linger (void)
{
  usleep (3000);
  __atomic_store_n (&finished, 1, __ATOMIC_SEQ_CST);
}

/* Print whether a task has lingered since the last time.  The program without
   the plugin says that one has.  */
#define REPORT()                                                               \
  printf ("line %d: %d\n", __LINE__,                                           \
          __atomic_exchange_n (&finished, 0, __ATOMIC_SEQ_CST))

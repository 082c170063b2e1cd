/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the run tests share.  */

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Fail without running exit handlers, which might wait for a stuck task.  */
#define CHECK(condition)                                                       \
  do                                                                           \
    if (!(condition))                                                          \
      {                                                                        \
        fprintf (stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__,            \
                 #condition);                                                  \
        _exit (3);                                                             \
      }                                                                        \
  while (0)

/* Whether each of the first COUNT of VALUES is EXPECTED.  */
static inline int
all_equal (const int *values, int count, int expected)
{
  for (int i = 0; i < count; i++)
    if (values[i] != expected)
      return 0;
  return 1;
}

/* Hold a task back, so that a missing dependency or wait shows.  No correct
   result depends on the delay.  */
static inline void
linger (void)
{
  usleep (2000);
}

#endif

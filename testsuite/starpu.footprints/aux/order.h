/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Under STARPU_GCC_GRAIN=late a call runs only once something waits for it.  So
   a use of some bytes runs just the calls whose footprints have them.  */

#include "../../starpu.guards/aux/counting.h"

#define TASK __attribute__ ((task))

/* Check that reading, or writing, PLACE waits for COUNT calls.  */
#define READING_RUNS(place, count)                                             \
  do                                                                           \
    {                                                                          \
      (void)*(volatile char *)&(place);                                        \
      HAVE_RUN (count);                                                        \
    }                                                                          \
  while (0)

#define WRITING_RUNS(place, count)                                             \
  do                                                                           \
    {                                                                          \
      *(volatile char *)&(place) += 0;                                         \
      HAVE_RUN (count);                                                        \
    }                                                                          \
  while (0)

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Under STARPU_GCC_GRAIN=late a call runs only once something waits for it.  So
   the number that have run tells exactly what the guards have waited for.  */

#include "../../starpu.run/aux/check.h"

static int calls_run __attribute__ ((untracked));

#define COUNT_CALL() __atomic_fetch_add (&calls_run, 1, __ATOMIC_SEQ_CST)

/* Check that COUNT calls have run since the last look.  */
#define HAVE_RUN(count)                                                        \
  CHECK (__atomic_exchange_n (&calls_run, 0, __ATOMIC_SEQ_CST) == (count))

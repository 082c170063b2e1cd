/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Memory is cut while the host and a task read it.  The old handle cannot go
   before the `release', and a `wait' must not wait for that.  */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-no-oracle } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <semaphore.h>

static sem_t submitted __attribute__ ((untracked));

__attribute__ ((task)) static void
last (int n, const int x[n], __attribute__ ((output)) int result[1])
{
  sem_wait (&submitted);
  *result = x[n - 1];
}

int
main (void)
{
  static int x[4] = { 1, 2, 3, 4 }, results[4];
  sem_init (&submitted, 0, 0);
#pragma starpu register x
#pragma starpu acquire x, read
  for (int n = 4; n > 0; n--)
    last (n, x, &results[n - 1]);
  for (int n = 4; n > 0; n--)
    sem_post (&submitted);
#pragma starpu wait
  for (int i = 0; i < 4; i++)
    CHECK (results[i] == x[i]);
#pragma starpu release x
#pragma starpu unregister x
  return 0;
}

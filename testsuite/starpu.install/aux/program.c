/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print "42 on a worker" if a call is really a task.  */

#include <starpu.h>
#include <starpu-gcc.h>
#include <stdio.h>

__attribute__ ((task)) static void
answer (int half, int *result)
{
  result[0] = 2 * half;
  result[1] = starpu_worker_get_id ();
}

int
main (void)
{
  static int result[2];
#pragma starpu register result
  answer (21, result);
#pragma starpu unregister result
  printf ("%d %s\n", result[0],
          result[1] >= 0 ? "on a worker" : "in the caller");
  return 0;
}

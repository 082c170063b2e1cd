/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Once the machine is measured, a start does not wait for others that are
   starting.  */
/* { dg-no-oracle } */
/* { dg-c-only } */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_PERF_MODEL_DIR "measured" } */

#include "aux/check.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

int
main (void)
{
  pid_t first = fork ();
  if (first == 0)
    {
#pragma starpu initialize
      return 0;
    }
  int status;
  CHECK (waitpid (first, &status, 0) == first && status == 0);

  /* This is what a process holds while it starts.  */
  CHECK (flock (open ("measured", O_RDONLY), LOCK_SH) == 0);
#pragma starpu initialize
  return 0;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reading one file does not wait for calls that write another, even if a
   pending result decides whether they do.  */
/* { dg-no-oracle } */
/* { dg-options "-fplugin-arg-starpu-no-warn=serialised" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include "aux/counting.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

__attribute__ ((task)) static int
measure (const char *block)
{
  COUNT_CALL ();
  return block[0] + 8;
}

__attribute__ ((task)) static void
write_block (int descriptor, const char *block, const int *size)
{
#pragma starpu reads block, 8
  COUNT_CALL ();
  if (*size > 0 && write (descriptor, block, *size) != *size)
    abort ();
}

__attribute__ ((task)) static void
print_size (FILE *log, const int *size)
{
  COUNT_CALL ();
  if (*size > 0)
    fprintf (log, "%d", *size);
}

int
main (void)
{
  static char blocks[3][8], back[32];
  static int sizes[3];
  int zeros = open ("/dev/zero", O_RDONLY), ends[2];
  FILE *log = tmpfile ();
  CHECK (pipe (ends) == 0);
  for (int i = 0; i < 3; i++)
    {
      CHECK (read (zeros, blocks[i], 8) == 8);
      sizes[i] = measure (blocks[i]);
      write_block (ends[1], blocks[i], &sizes[i]);
      print_size (log, &sizes[i]);
    }
  HAVE_RUN (0);
  close (ends[1]);
  HAVE_RUN (9);
  CHECK (read (ends[0], back, sizeof back) == 24 && ftell (log) == 3);
}

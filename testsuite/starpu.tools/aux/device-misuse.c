/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Like misuse.c, for calls that a device cannot run.  */

#include <stdlib.h>
#include <string.h>

static void on_device (int n, const char from[n], char to[n])
    __attribute__ ((task));

__attribute__ ((task)) static void
anywhere (int n, const char from[n], char to[n])
{
  memmove (to, from, n);
}

__attribute__ ((task_implementation ("opencl", on_device))) static void
on_device_opencl (int n, const char from[n], char to[n])
{
  abort ();
}

__attribute__ ((task_implementation ("opencl", anywhere))) static void
anywhere_opencl (int n, const char from[n], char to[n])
{
  abort ();
}

int
main (int argc, char **argv)
{
  enum
  {
    HALF = 10 << 20
  };
  static char memory[2 * HALF];
  const char *name = argc == 2 ? argv[1] : "";
  if (strcmp (name, "alias_without_body") == 0)
    on_device (2, memory, memory + 1); /* alias_without_body */
  if (strcmp (name, "alias_without_worker") == 0)
    anywhere (2, memory, memory + 1); /* alias_without_worker */
  if (strcmp (name, "too_large") == 0)
    on_device (HALF, memory, memory + HALF); /* too_large */
  return EXIT_SUCCESS;
}

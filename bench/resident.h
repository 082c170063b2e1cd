/* SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef BENCH_RESIDENT_H
#define BENCH_RESIDENT_H

#include <stdio.h>
#include <stdlib.h>

/* Return the number in the line of /proc/self/status that FORMAT matches.  */
static inline long
status_field (const char *format)
{
  char line[256];
  long number;
  FILE *status = fopen ("/proc/self/status", "r");
  while (status && fgets (line, sizeof line, status))
    if (sscanf (line, format, &number) == 1)
      {
        fclose (status);
        return number;
      }
  fprintf (stderr, "/proc/self/status has no '%s'\n", format);
  exit (EXIT_FAILURE);
}

static inline long
resident_kib (void)
{
  return status_field ("VmRSS: %ld");
}

/* Unlike getrusage, this does not count the shell that the process was.  */
static inline long
peak_resident_kib (void)
{
  return status_field ("VmHWM: %ld");
}

#endif

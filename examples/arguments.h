/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sizes from the command line.  */

#ifndef EXAMPLES_ARGUMENTS_H
#define EXAMPLES_ARGUMENTS_H

#include <stdio.h>
#include <stdlib.h>

/* Return the argument at INDEX, from 1 to MOST, or USUAL if there is none.  */
static inline int
size_argument (int argc, char **argv, int index, int usual, int most)
{
  if (index >= argc)
    return usual;

  char *end;
  long size = strtol (argv[index], &end, 10);
  if (*end || size < 1 || size > most)
    {
      fprintf (stderr, "%s: '%s' is not a number from 1 to %d\n", argv[0],
               argv[index], most);
      exit (EXIT_FAILURE);
    }
  return (int)size;
}

#endif

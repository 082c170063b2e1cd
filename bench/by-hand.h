/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shorthand for the peers that are written directly for StarPU.  */

#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Exit if STATUS, from a StarPU function, is an error.  */
static inline void
must (int status)
{
  if (status != 0)
    {
      fprintf (stderr, "StarPU: %s\n", strerror (-status));
      exit (EXIT_FAILURE);
    }
}

static inline void *
vector_of (void *buffer)
{
  return (void *)STARPU_VECTOR_GET_PTR (buffer);
}

#endif

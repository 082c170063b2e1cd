/* Loop nests as a textbook writes them.  Each is compiled with the plugin and
   by its peers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef NESTS_H
#define NESTS_H

#include <math.h>
#include <stddef.h>

#ifdef STARPU_GCC_PLUGIN
#define NEST static __attribute__ ((task, offload)) void
#else
#define NEST static void
#endif

/* Each file has a list of these, which an empty one ends.  RUN makes the data,
   and calls its nest between `start' and `stop'.  */
struct benchmark
{
  const char *name;
  void (*run) (void);
};

extern const struct benchmark algebra[], solvers[], stencils[], statistics[],
    dynamic[], images[];

/* New arrays of COUNT numbers: from 0 to 1, or below LIMIT.  They all count
   towards the result.  */
void *doubles (size_t count);
void *floats (size_t count);
void *integers (size_t count, int limit);
void *bytes (size_t count, int limit);
/* A symmetric matrix of order N with a heavy diagonal.  */
void *definite (int n);

void start (void);
void stop (void);

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A pointer with no extent is surely not registered.  */

#include <stdlib.h>

__attribute__ ((task)) void classic (float *x); /* { dg-message "#pragma starpu register" } */

void
never (int n, float *unknown)
{
  float local[8], other[8];
  float *heap = (float *) malloc (n * sizeof *heap);
#pragma starpu register other
  classic (other);
  classic (unknown);
  classic (local); /* { dg-warning "'x' of task .*classic.* has no extent.*\\\[starpu: unregistered\\\]" } */
  for (int i = 0; i < n; i++)
    classic (&heap[i]); /* { dg-warning "not registered" } */
#pragma starpu unregister other
  classic (other); /* { dg-warning "not registered" } */
}

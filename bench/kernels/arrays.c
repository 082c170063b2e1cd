/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "arrays.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const size_t element_bytes[] = { [FLOATS] = sizeof (float),
                                        [POSITIVE_FLOATS] = sizeof (float),
                                        [DOUBLES] = sizeof (double),
                                        [BYTES] = 1,
                                        [COUNTS] = sizeof (unsigned) };

struct arrays
new_arrays (const struct workload *workload, int n)
{
  struct arrays arrays = { .shapes = workload->shapes };
  for (int a = 0; a < MOST_ARRAYS && workload->shapes[a].factor; a++)
    {
      struct shape shape = workload->shapes[a];
      arrays.bytes[a] = element_bytes[shape.element] * shape.factor;
      for (int axis = 0; axis < shape.rank; axis++)
        arrays.bytes[a] *= n;
      if (posix_memalign (&arrays.data[a], 64, arrays.bytes[a]) != 0)
        {
          fprintf (stderr, "%s: out of memory\n", workload->name);
          exit (EXIT_FAILURE);
        }
      arrays.count++;
    }
  fill_arrays (&arrays);
  return arrays;
}

void
free_arrays (const struct arrays *arrays)
{
  for (int a = 0; a < arrays->count; a++)
    free (arrays->data[a]);
}

/* Reals are eighths, so that a long sum is exact in any order.  */
static void
fill (enum element element, void *data, size_t length, uint64_t state)
{
  for (size_t i = 0; i < length; i++)
    {
      state = state * 6364136223846793005U + 1442695040888963407U;
      unsigned random = state >> 32;
      float real = (float)(random % 17) / 8 - 1;
      switch (element)
        {
        case FLOATS:
          ((float *)data)[i] = real;
          break;
        case POSITIVE_FLOATS:
          ((float *)data)[i] = real + 2;
          break;
        case DOUBLES:
          ((double *)data)[i] = real;
          break;
        case BYTES:
          ((unsigned char *)data)[i] = random >> 24;
          break;
        case COUNTS:
          ((unsigned *)data)[i] = random;
          break;
        }
    }
}

void
fill_arrays (const struct arrays *arrays)
{
  for (int a = 0; a < arrays->count; a++)
    {
      enum element element = arrays->shapes[a].element;
      fill (element, arrays->data[a], arrays->bytes[a] / element_bytes[element],
            a);
    }
}

static double
real_at (enum element element, const void *data, size_t i)
{
  return element == DOUBLES ? ((const double *)data)[i]
                            : ((const float *)data)[i];
}

static bool
agree (enum element element, const void *found, const void *expected,
       size_t bytes)
{
  if (element == BYTES || element == COUNTS)
    return memcmp (found, expected, bytes) == 0;

  double largest = 0;
  double worst = 0;
  for (size_t i = 0; i < bytes / element_bytes[element]; i++)
    {
      double value = real_at (element, expected, i);
      double error = fabs (real_at (element, found, i) - value);
      if (!isfinite (error))
        return false;
      largest = fabs (value) > largest ? fabs (value) : largest;
      worst = error > worst ? error : worst;
    }
  return worst <= largest * (element == DOUBLES ? 1e-13 : 2e-5);
}

bool
arrays_agree (const struct arrays *found, const struct arrays *expected)
{
  for (int a = 0; a < found->count; a++)
    if (!agree (found->shapes[a].element, found->data[a], expected->data[a],
                found->bytes[a]))
      return false;
  return true;
}

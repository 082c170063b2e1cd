/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every kind of counter that `#pragma starpu parallel' takes, at trip counts
   around the ends.  */
/* { dg-options "-Wall -Wextra -Werror" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <limits.h>
#include <stddef.h>

#define SIZE 20011
static unsigned marks[SIZE];
static int evaluations;

static void
show (const char *name, long last)
{
  unsigned long hash = 0;
  for (int i = 0; i < SIZE; i++)
    {
      hash = hash * 31 + marks[i];
      marks[i] = 0;
    }
  printf ("%s %lx %ld\n", name, hash, last);
}

static void
count (int n, int step)
{
  int i;
#pragma starpu parallel
  for (i = 0; i < n; i++)
    marks[i] += i + 1;
  show ("up", i);

#pragma starpu parallel
  for (i = n - 1; i >= 0; --i)
    marks[i] += i + 1;
  show ("down", i);

#pragma starpu parallel
  for (i = 1; n >= i; i += step)
    marks[i] += 2;
  show ("step", i);

#pragma starpu parallel
  for (i = n; i > 2; i = i - step)
    marks[i] += 3;
  show ("step down", i);

#pragma starpu parallel
  for (size_t k = 0; k != (size_t)n; ++k)
    {
      if (k % 3 == 0)
        continue;
      marks[k] += k;
    }
  show ("unequal", 0);

  unsigned u;
#pragma starpu parallel
  for (u = n; u > 0; u--)
    marks[u] += u;
  show ("unsigned", u);

  unsigned *p;
#pragma starpu parallel
  for (p = marks; p < marks + n; p += 2)
    *p += p - marks;
  show ("pointer", p - marks);

  int j;
#pragma starpu parallel
  for (i = 0, j = n; i < n; i++, j -= 3)
    marks[i] += j;
  show ("two", i + j);

#pragma starpu parallel
  for (long long k = LLONG_MAX - n; k < LLONG_MAX; k++)
    marks[LLONG_MAX - k] += 5;
  show ("highest", 0);

#pragma starpu parallel
  for (i = INT_MIN; i < INT_MAX - 300000; i += 300000)
    marks[((long)i - INT_MIN) / 300000] += n;
  show ("widest", i);

#pragma starpu parallel
  for (short k = 0; k + 1 < n; k++)
    marks[k] += 7;
  show ("short", 0);

#pragma starpu parallel
  for (i = 0; i < n * 0.3; i++)
    marks[i] += 9;
  show ("real bound", i);

#pragma starpu parallel
  for (i = 0; i < n / 100; i++)
#pragma starpu parallel
    for (j = 0; j < 100; j++)
      switch (j % 4)
        {
        case 0:
          break;
        case 1:
          continue;
        default:
          marks[i * 100 + j] += i ^ j;
        }
  show ("nested", 0);

#pragma starpu parallel
  for (i = 0; i < n; i++)
    {
      int k = i;
      for (;; k++)
        if (k % 7 == 0)
          break;
      if (k % 2)
        goto done;
      k *= 3;
    done:
      marks[i] += k;
    }
  show ("jumps", 0);
}

static int
bound (void)
{
  evaluations++;
  return 5000;
}

int
main (void)
{
  static const int sizes[] = { 0, 1, 2, 3, 255, 257, 4099, SIZE - 1 };
  for (int k = 0; k < 8; k++)
    count (sizes[k], k + 1);

#pragma starpu parallel
  for (int i = 0; i < bound (); i++)
    marks[i] = 1;
  show ("called bound", 0);
#ifdef STARPU_GCC_PLUGIN
  CHECK (evaluations == 1);
#endif
  return 0;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What each iteration of a parallel loop has its own of, and what they
   share.  */
/* { dg-options "-g -Wall -Wextra -Werror" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include "aux/check.h"
#include <math.h>
#include <string.h>

#define SIZE 30011
static double out[SIZE];
static __thread int own_scale = 1;

struct point
{
  double x, y;
};

static void
show (const char *name, double last)
{
  double hash = 0;
  for (int i = 0; i < SIZE; i++)
    {
      hash = hash * 0.999 + out[i];
      out[i] = 0;
    }
  printf ("%s %a %a\n", name, hash, last);
}

static void
fill (double *row, int n, int seed)
{
  for (int k = 0; k < n; k++)
    row[k] = seed % (k + 2);
}

static void
split (int whole, int *high, int *low)
{
  *high = whole / 10;
  *low = whole % 10;
}

static void
scalars (int n)
{
  double t = -1, unused_later;
  int j = -1, high = 0, low = 0;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      t = i * 0.5;
      if (i % 2)
        {
          unused_later = t * t;
          out[i] = unused_later;
        }
      for (j = 0; j < i % 5; j++)
        out[i] += t;
    }
  show ("last values", t + j);

#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      split (i, &high, &low);
      out[i] = high - low;
    }
  show ("through pointers", high + low);

  struct point p = { 0, 7 };
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      p.x = i;
      out[i] = p.x * p.y;
    }
  show ("member", p.x + p.y);

  double fraction, whole = 0;
  char text[32];
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      fraction = modf (i / 8.0, &whole);
      snprintf (text, sizeof text, "%d", i);
      out[i] = fraction + whole + strlen (text);
    }
  show ("library", whole);

  double *cursor;
#pragma starpu parallel
  for (int i = 0; i < n / 4; i++)
    {
      cursor = out + 4 * i;
      for (j = 0; j < 4; j++)
        *cursor++ = i * own_scale + j;
    }
  show ("cursor", 0);
}

static void
arrays (int n, int width)
{
  double scratch[8] = { 0 };
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      for (int k = 0; k < 8; k++)
        scratch[k] = i + k;
      for (int k = 0; k < 8; k++)
        out[i] += scratch[7 - k] * k;
    }
  show ("scratch", scratch[3]);

  double row[width];
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      fill (row, width, i);
      out[i] = row[0] + row[width - 1];
    }
  show ("variable length", 0);

  double shared[n + 1];
  int table[4] = { 3, 1, 4, 1 };
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      double inner[width + i % 3];
      fill (inner, width, i);
      shared[i] = table[i % 4] + inner[width - 1] + sizeof inner;
    }
  memcpy (out, shared, n * sizeof *out);
  show ("shared", 0);

#ifndef __cplusplus
  double (*grid)[width] = (double (*)[width])out;
#pragma starpu parallel
  for (int i = 0; i < n / width; i++)
    for (int k = 0; k < width; k++)
      grid[i][k] = i - k;
  show ("grid", sizeof *grid);
#endif
}

int
main (void)
{
  static const int sizes[] = { 0, 1, 5, 1000, SIZE };
  own_scale = 3;
  for (int k = 0; k < 5; k++)
    {
      scalars (sizes[k]);
      arrays (sizes[k], k + 2);
    }
  return 0;
}

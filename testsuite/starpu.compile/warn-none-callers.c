/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Correct callers that look like wrong ones.  */
/* { dg-options "-Werror" } */

#include <stdio.h>
#include <stdlib.h>

__attribute__ ((task, access (read_write, 2, 1))) void scale (int n, float *x);
__attribute__ ((task, access (read_only, 2, 1), access (read_write, 3, 1))) void add (int n, const float *x, float *y);
__attribute__ ((task)) void classic (float *x);
void elsewhere (void);
void prepare (float *x);

static void
finish (void)
{
#pragma starpu wait
}

static void finish_scope (int *unused) { finish (); }

float
waits_in_callees (int n, float *x, void (*callback) (void))
{
  scale (n, x);
  finish ();
  x[0]++;
  scale (n, x);
  elsewhere ();
  x[0]++;
  scale (n, x);
  callback ();
  x[0]++;
  {
    __attribute__ ((cleanup (finish_scope))) int scope = 0;
    scale (n, x);
  }
  return x[0];
}

float
reads_input (int n, float *x, float *y)
{
  add (n, x, y);
  return x[0] + sizeof y[0] + (&y[1] - y);
}

void
slices (int n, int k, float *x)
{
  scale (n / 2, x);
  for (int i = n / 2; i < n; i++)
    x[i] = 0;
  x[k] = x[100];
  finish ();
  scale (n, x + 1);
  x[0] = x[n + 1];
  finish ();
  scale (0, x);
  x[0] = 1;
}

void
pipeline (int blocks, int n, float *x)
{
  for (int b = 0; b < blocks; b++)
    {
      for (int i = 0; i < n; i++)
        x[b * n + i] = i;
      scale (n, &x[b * n]);
    }
  x[blocks * n] = 0;
}

void
remainder_on_host (int n, float *x)
{
  int i;
  for (i = 0; i + 8 <= n; i += 8)
    scale (8, x + i);
  for (; i < n; i++)
    x[i] *= 2;
}

void
double_buffers (int steps, int n, float *a, float *b)
{
  for (int t = 0; t < steps; t++)
    {
      scale (n, a);
      b[0] = t;
#pragma starpu wait a, n
      float *other = a;
      a = b;
      b = other;
    }
}

void
correlated (int c, int d, int n, float *x)
{
  if (c)
    scale (n, x);
  if (!c)
    x[0] = 1;
  if (d)
    x[0] = 2;
  if (c)
    finish ();
  x[0] = 3;

  int submitted = 0;
  if (n > 100)
    {
      scale (n, x);
      submitted = 1;
    }
  if (submitted)
    return;
  x[0] = 4;
  scale (n, x);
  if (n == 0)
    x[0] = 5;
}

void
first_and_last (int steps, int n, float *x, const char *busy)
{
  int first = 1;
  for (int t = 0; t < steps; t++)
    {
      if (first)
        x[0] = 0;
      first = 0;
      scale (n, x);
    }
  finish ();
  for (int t = 0; t < steps; t++)
    {
      x[0] = t;
      if (t == steps - 1)
        scale (n, x);
    }
  finish ();
  for (int i = 0; i < n; i++)
    if (busy[i])
      scale (1, &x[i]);
  for (int i = 0; i < n; i++)
    if (!busy[i])
      x[i] = 0;
}

void
host_does_the_rest (int c, int n, float *x)
{
  int done = 0;
  if (c)
    {
      scale (n, x);
      done = n;
    }
  for (int i = done; i < n; i++)
    x[i] = 1;
}

void
around_a_slice (float *x)
{
  scale (10, x + 50);
  for (int i = 0; i < 100; i++)
    if (i < 50 || i >= 60)
      x[i] = 0;
}

float
waits_in_each_iteration (int steps, int n, float *x)
{
  for (int t = 0; t < steps; t++)
    {
      scale (n, x);
      finish ();
    }
  return x[0];
}

static void redirect (float **p, float *to) { *p = to; }

void
moved_pointers (int n, float *x, float *y, float **rows)
{
  float *p = x;
  scale (n, p);
  redirect (&p, y);
  p[0] = 1;
  scale (n, rows[0]);
  rows[0] = y;
  rows[0][0] = rows[1][0];
}

float
later_task_waited_for (int n, float *x, float *y)
{
  scale (n, x);
  add (n, x, y);
#pragma starpu wait y, n
  free (x);
  return y[0];
}

float
returns_local (void)
{
  float value = 1;
  scale (1, &value);
  return value;
}

void
registrations (int n)
{
  float *x = (float *) malloc (n * sizeof *x);
  float y[4], z[4] __attribute__ ((registered));
  float *alias = x;
#pragma starpu register alias, n
  classic (x + 1);
  classic (z);
  classic (NULL);
#pragma starpu acquire x
  x[1] = 0;
#pragma starpu release x
  prepare (y);
  classic (y);
#pragma starpu unregister x
  free (x);
}

static void
in_a_task (int n, float *x)
{
  scale (n, x);
  x[0]++;
}

__attribute__ ((task, access (read_write, 2, 1))) void outer (int n, float *x) { in_a_task (n, x); }

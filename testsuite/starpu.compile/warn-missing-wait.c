/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The host uses memory that a task still holds.  */
/* { dg-options "-O2" } */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__ ((task, access (read_write, 2, 1))) void scale (int n, float *x);
__attribute__ ((task, access (read_only, 2, 1), access (read_write, 3, 1))) void add (int n, const float *x, float *y);
__attribute__ ((task)) void classic (float *x);

float
straight (int n, float *x)
{
  scale (n, x); /* { dg-message "is called here, and holds 'x' until a '#pragma starpu wait'" } */
  return x[0]; /* { dg-warning "reads memory that task .*scale.* may still be writing \\\[starpu: missing-wait\\\]" } */
}

void
writes_input (int n, float *x, float *y)
{
  add (n, x, y);
  x[n - 1] = 0; /* { dg-warning "writes memory" } */
}

void
frees (int n, float *y)
{
  float *x = (float *) calloc (n, sizeof *x);
  add (n, x, y);
  free (x); /* { dg-warning "frees memory" } */
}

float *
grows (int n, float *x)
{
  scale (n, x);
  return (float *) realloc (x, 8 * n); /* { dg-warning "frees memory" } */
}

void
prints (int n, int k)
{
  float *x = (float *) malloc (n * sizeof *x);
  scale (n, x);
  printf ("submitted\n");
  printf ("%f\n", x[k]); /* { dg-warning "reads memory" } */
}

void
copies (int n, float *x, float *y)
{
  scale (n, x);
  memcpy (y, x, n * sizeof *x); /* { dg-warning "reads memory" } */
  add (n, y, x);
  memset (y, 0, n * sizeof *y); /* { dg-warning "writes memory" } */
}

float
after_blocks (int blocks, int n, float *x)
{
  float sum = 0;
  for (int b = 0; b < blocks; b++)
    scale (n, &x[b * n]);
  for (int i = 0; i < blocks * n; i++)
    sum += x[i]; /* { dg-warning "reads memory" } */
  return sum;
}

float
middle_block (void)
{
  static float x[400];
  for (int b = 0; b < 4; b++)
    scale (100, x + 100 * b);
  return x[250]; /* { dg-warning "reads memory" } */
}

float
middle_of_loop (float *x)
{
  float sum = 0;
  scale (10, x + 50);
  for (int i = 0; i < 100; i++)
    sum += x[i]; /* { dg-warning "reads memory" } */
  return sum;
}

float
middle_of_many (float *x)
{
  for (int b = 0; b < 100; b++)
    scale (10, x + 10 * b);
  return x[505]; /* { dg-warning "reads memory" } */
}

void
next_iteration (int steps, int n, float *x, float *y)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < n; i++)
        x[i] = t; /* { dg-warning "writes memory" } */
      add (n, x, y);
    }
#pragma starpu wait
}

void
progress (int steps, int n, float *x)
{
  for (int t = 0; t < steps; t++)
    {
      scale (n, x);
      if (t % 10 == 9)
        printf ("%f\n", *x); /* { dg-warning "reads memory" } */
    }
}

float
branches (int c, int n, float *x)
{
  if (c)
    scale (n, x);
  x[0] = 1; /* { dg-warning "writes memory" } */
  scale (n, x);
  if (c)
    {
#pragma starpu wait
      return 0;
    }
  return x[0]; /* { dg-warning "reads memory" } */
}

void
selects (int c, int n, float *x)
{
  scale (n, x);
  switch (c)
    {
    case 0:
      break;
    case 1:
      x[0] = 1; /* { dg-warning "writes memory" } */
    }
}

float
other_wait (int n, float *x, float *y)
{
  scale (n, x);
  scale (n, y);
#pragma starpu wait x, n
  return x[0] + y[0]; /* { dg-warning "reads memory" } */
}

static void submit (int n, float *x) { scale (n, x); }
static float first (const float *x) { return x[0]; } /* { dg-message "the memory is used here" } */

float
through_helpers (int n, float *x)
{
  float *alias = x;
  submit (n, alias);
  return first (x); /* { dg-warning "reads memory" } */
}

struct grid { int n; float *cells; };

void
member (struct grid *g)
{
  scale (g->n, g->cells);
  if (g->n < 0)
    goto out;
  puts ("running");
out:
  free (g->cells); /* { dg-warning "frees memory" } */
}

float
local_scalar (void)
{
  float value = 1;
  scale (1, &value);
  printf ("%f\n", value); /* { dg-warning "reads memory" } */
  return 0;
}

float
registered (float *x)
{
#pragma starpu register x, 8
  classic (x); /* { dg-message "until a '#pragma starpu acquire'" } */
  return x[0]; /* { dg-warning "reads memory" } */
}

void
swaps (int n, int steps)
{
  float *a = (float *) calloc (n, sizeof *a), *b = (float *) calloc (n, sizeof *b);
  for (int t = 0; t < steps; t++)
    {
      add (n, a, b);
      float *old = a;
      a = b;
      b = old;
    }
  free (a); /* { dg-warning "frees memory" } */
}

void
picks_the_other (int n, int c, float *x, float *y)
{
  float *other = x;
  if (c)
    scale (n, x), other = y;
  else
    scale (n, y);
  other[0] = 0;
}

void
counts_calls (int n, float *x)
{
  int calls = 0;
  for (; rand () % 2; calls++)
    scale (n, x);
  if (calls == 0)
    x[0] = 0;
}

float
partitions (int n, int parts, float *x)
{
  for (int p = 0; p < parts; p++)
    scale ((p + 1) * n / parts - p * n / parts, x + p * n / parts);
  return x[0]; /* { dg-warning "reads memory" } */
}

float
scoped (void)
{
  float x[8] __attribute__ ((registered));
  classic (x);
  float third = x[3]; /* { dg-warning "reads memory" } */
  return third;
}

__attribute__ ((task, access (read_write, 2, 1))) void edit (int n, char *text);

void
formats (char *text, float *x)
{
  edit (8, text);
  printf ("%p %.*s\n", text, 0, text);
  getchar ();
  printf ("%s\n", text); /* { dg-warning "reads memory" } */
  scale (8, x);
  if (scanf ("%f", &x[1]) != 1) /* { dg-warning "writes memory" } */
    return;
  while (fgets (text, 8, stdin)) /* { dg-warning "writes memory" } */
    edit (8, text);
}

typedef float huge __attribute__ ((vector_size (1 << 24)));

void
stores_much (float *x, huge *from)
{
  scale (8, x);
  *(huge *) x = *from; /* { dg-warning "writes memory" } */
}

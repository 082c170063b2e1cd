/* Programs whose graphs are known, for observing.exp.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <stdlib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TASK __attribute__ ((task)) static void
#define OUT __attribute__ ((output))

enum { size = 1024 };
static int a[2 * size], b[size], c[size], d[size];

/* A chain gets no advice if one call takes most of its time.  So those here
   last this many microseconds, far more than a busy machine adds to a call.  */
enum { chain_time = 400000 };

TASK
fill (int n, OUT int x[n])
{
  for (int i = 0; i < n; i++)
    x[i] = i;
}

TASK
copy (int n, const int from[n], OUT int to[n])
{
  memcpy (to, from, n * sizeof *to);
}

TASK
sum (int n, const int x[n], __attribute__ ((reduction ("+"))) int total[1])
{
  for (int i = 0; i < n; i++)
    *total += x[i];
}

TASK
count (__attribute__ ((commute)) int total[1])
{
  ++*total;
}

TASK
doze (int microseconds, int state[1])
{
  usleep (microseconds);
  ++*state;
}

TASK
relay (int microseconds, const int from[size], OUT int to[size])
{
  usleep (microseconds);
  memcpy (to, from, size * sizeof *to);
}

TASK
outer (int x[4])
{
  fill (2, x);
  fill (2, x + 2);
}

__attribute__ ((task, offload)) static void
shift (int n, const int from[n], int to[n])
{
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

/* The comments give each call's number, and those that it follows.  */
static void
mixed (void)
{
  fill (size, a);               /* 1 */
  fill (size, a + size);        /* 2 */
  copy (size, a, b);            /* 3: 1 */
  copy (size, a + size / 2, c); /* 4: 1 2 */
  sum (size, b, d);             /* 5: 3 */
  sum (size, c, d);             /* 6: 4 */
  copy (1, d, d + 1);           /* 7: 5 6 */
  count (d + 1);                /* 8: 7 */
  count (d + 1);                /* 9: 7 */
  copy (1, d + 1, d + 2);       /* 10: 7 8 9 */
  fill (size, a + size);        /* 11: 2 4 */
}

int
main (int argc, char **argv)
{
#ifdef RANKS
#pragma starpu initialize distributed
#pragma starpu register b, size, owner (1)
#pragma starpu register c, size, owner (0)
#endif
  const char *name = argc > 1 ? argv[1] : "";
  if (!strcmp (name, "mixed"))
    mixed ();
  for (int i = 0; i < 8; i++)
    if (!strcmp (name, "wide"))
      doze (5000, &b[i]);
    else if (!strcmp (name, "chain"))
      doze (chain_time / 8, b);
    else if (!strcmp (name, "waits"))
      {
        doze (chain_time / 8, &b[i]);
#pragma starpu wait /* too often */
      }
  for (int i = 0; i < 4; i++)
    if (!strcmp (name, "locals"))
      {
        int local[1] = { 0 };
        doze (chain_time / 4, local);
      }
    else if (!strcmp (name, "restarts"))
      {
        doze (chain_time / 4, &b[i]);
#pragma starpu shutdown
      }
  if (!strcmp (name, "parent"))
    {
      doze (0, b);
      if (system ("./observed inner 2>/dev/null") != 0)
        return 1;
    }
  if (!strcmp (name, "tiny"))
    for (int i = 0; i < 30000; i++)
      fill (1, &b[i % size]);
  /* Each copy is a row further from the call that filled A.  */
  if (!strcmp (name, "tangled"))
    {
      fill (size, a);
      for (int i = 0; i < 500; i++)
        copy (1, a, b);
    }
  /* Each call needs a value from another rank.  */
  if (!strcmp (name, "chatty"))
    for (int i = 0; i < 100; i++)
      {
        relay (chain_time / 200, b, c);
        relay (chain_time / 200, c, b);
      }
  if (!strcmp (name, "inner"))
    outer (b);
  if (!strcmp (name, "closing"))
    {
      doze (1000, b);
      fclose (stderr);
    }
  if (!strcmp (name, "slow"))
    doze (2000000, b);
  if (!strcmp (name, "device"))
    {
      shift (size, b, c);
      shift (size, a, a + 1);
      fill (size, d);
    }
  if (!strcmp (name, "ranks"))
    {
      fill (size, b);
      copy (size, b, c);
      doze (1000, b);
    }
#pragma starpu wait
  return 0;
}

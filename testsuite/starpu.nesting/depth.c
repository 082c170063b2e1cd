/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A recursion as deep as the sequential program's stack allows, a parent that
   holds a lock, and one with very many children.  */
/* { dg-options "-pthread" } */
/* { dg-c-only } */

#include <pthread.h>
#include <stdio.h>

#define TASK __attribute__ ((task)) static

enum { DEPTH = 50000 };
static int x[DEPTH] = { 1, 2, 3 };

TASK void
walk (int n, const int x[n], long s[1])
{
  if (n == 0)
    return;
  walk (n - 1, x + 1, s);
  s[0] = s[0] * 3 % 1000003 + x[0];
}

TASK long fib (int n) { return n < 2 ? n : fib (n - 1) + fib (n - 2); }
TASK long comb (int n) { return n == 0 ? 0 : (comb (n - 1) * 3 + fib (n % 5)) % 1000003; }

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

TASK long
locked (int n)
{
  if (n > 0)
    return locked (n - 1) + locked (n - 1);
  pthread_mutex_lock (&lock);
  long result = fib (9) + fib (8);
  pthread_mutex_unlock (&lock);
  return result;
}

TASK double share (int i) { return 1.0 / (i + 1); }

TASK double
wide (int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += share (i);
  return sum;
}

int
main (void)
{
  long s = 0;
  walk (DEPTH, x, &s);
  printf ("%ld %ld %ld %a\n", s, comb (DEPTH), locked (5), wide (20000));
  return 0;
}

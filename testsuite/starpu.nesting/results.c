/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Results of every kind of type, stored, accumulated and passed on.  */
/* { dg-options "-fplugin-arg-starpu-no-warn=serialised,unbounded,reduction-use" } */

#ifndef __cplusplus
#include <complex.h>
#endif
#include <stdio.h>
#include <stdlib.h>

#define TASK __attribute__ ((task)) static

struct pair { double x; char tag; };
struct big { long v[40]; };
struct totals { unsigned char small; int bits : 5; float *cells; };

TASK int square (int n) { return n * n; }
TASK double ratio (int n) { return 1.0 / n; }
TASK long double fine (int n) { return 1.0L / n; }
TASK signed char narrow (int n) { return (signed char) (n * 37); }
TASK unsigned long wide (int n) { return ~0UL / (unsigned) n; }
TASK struct pair pair_of (int n) { struct pair p = { n / 3.0, (char) ('a' + n) }; return p; }
TASK const int *largest (int n, const int *x) { const int *best = x; for (int i = 1; i < n; i++) if (x[i] > *best) best = x + i; return best; }
TASK int fill (int n, int *x) { for (int i = 0; i < n; i++) x[i] = i * 7 % 11; return n; }
TASK int read_it (const int *x) { return *x + 1; }

TASK struct big
spread (int n)
{
  struct big b;
  for (int i = 0; i < 40; i++)
    b.v[i] = n + i;
  return b;
}

#ifndef __cplusplus
TASK double complex turn (int n) { return n * I + 1; }
#endif

/* A private copy would give it the wrong result.  */
TASK long running_total (__attribute__ ((reduction ("+"))) long total[1], int n) { return *total += n; }

static double global_sum;

static void
exercise (char *text)
{
  float cells[4] = { 0 };
  struct totals t = { 3, 1, cells };
  double sum = 0, product = 1, stored[9];
  long double exact = 0;
  int whole = 1000000, mask = 0, x[20];
  unsigned long rest = ~0UL;
  short rounded = 0;
  struct pair pairs[9];
  for (int i = 1; i < 9; i++)
    {
      sum += ratio (i);
      sum -= narrow (i);
      product *= ratio (i) + 1;
      product /= square (i);
      exact += fine (i);
      whole /= square (1 + i % 2);
      whole += ratio (i);
      mask ^= square (i);
      rest %= wide (i);
      rounded = (short) (rounded + square (100 * i));
      global_sum += ratio (3 * i);
      t.small += square (i);
      t.bits += square (i);
      t.cells[i % 4] += ratio (i);
      stored[i] = square (i);
      pairs[i] = pair_of (i);
      square (i);
    }
  long total = 5, first = running_total (&total, 2), second = running_total (&total, 3);
  mask += (int) (first * second);
  int count = fill (20, x);
  int late = square (9);
  int seen = read_it (&late);
  int again = square (2);
  again = square (again) + square (square (3)) * 2 - square (count);
  struct big b = spread (again);
  int (*pointer) (int) = square;
  sprintf (text, "%a %a %La %d %d %lu %d %d %d %a %a %g %a %c %d %d %ld %d %d", sum, product, exact, whole, mask, rest,
           rounded, t.small, t.bits, cells[1], cells[3], stored[7], pairs[5].x, pairs[8].tag, seen, again, b.v[39],
           (int) (largest (count, x) - x), pointer (12));
#ifndef __cplusplus
  double complex z = turn (2);
  z += turn (3);
  if (cimag (z) != 5)
    abort ();
#endif
}

TASK void
exercise_in_task (char text[400])
{
  exercise (text);
}

int
main (void)
{
  char text[400];
  exercise (text);
  puts (text);
  exercise_in_task (text);
  printf ("%s %a\n", text, global_sum);
  return 0;
}

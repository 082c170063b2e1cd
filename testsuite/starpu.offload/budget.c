/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A nest that is too hard to analyse stays sequential, and the next one gets a
   budget of its own.  */
/* { dg-options "-fplugin-arg-starpu-verbose" } */
/* { dg-c-only } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unbounded" } */

#define ONE x[i * 2000 + __COUNTER__] = x[i * 2000 + __COUNTER__] / 3;
#define TEN ONE ONE ONE ONE ONE ONE ONE ONE ONE ONE
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN

__attribute__ ((task, offload)) void
many_accesses (int n, int *x, int *y)
{
  for (int i = 0; i < n; i++) /* { dg-message "loop is sequential: .*over the budget" } */
    {
      HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED
    }
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel" } */
    y[i]++;
}

/* Whether these subscripts meet is a knapsack problem.  Any answer will do.  */
#define LOOP(i) for (long i = 0; i < 50; i++)

__attribute__ ((task, offload)) void
hard_subscripts (int n, int *x, int *y)
{
  LOOP (a) LOOP (b) LOOP (c) LOOP (d) LOOP (e) LOOP (f) LOOP (g) LOOP (h) /* { dg-message "loop is" } */
    x[12223 * a + 12224 * b + 36674 * c + 61119 * d + 85569 * e + 97787 * f + 110017 * g + 122231 * h]
        = x[(89643 * a + 26771 * b + 51133 * c) / 7 + (73361 * d + 48893 * e) % 1009 + 36671 * f + 12227 * g + 24449 * h];
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel" } */
    y[i]++;
}

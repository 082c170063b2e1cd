/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The cases of loops.exp; the argument names one.  */

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define SIZE 3000017
#define ORDER 300
static float x[SIZE];
static double matrix[ORDER][ORDER], row_sums[ORDER];

__attribute__ ((task, offload)) static void
add_up (int n, const float terms[n], float total[1])
{
  for (int i = 0; i < n; i++) /* generated */
    total[0] += terms[i];
}

/* These sums round differently in any other grouping.  */
static void
print_sums (void)
{
  float sum = 0, bins[3] = { 0 }, generated = 0;
  for (int i = 0; i < SIZE; i++)
    x[i] = 1.f / (1 + i % 1013);
  for (int round = 0; round < 20; round++)
    {
#pragma starpu parallel
      for (int i = 0; i < SIZE >> round; i++) /* written */
        {
          sum += x[i];
          bins[i % 3] += x[i];
        }
      add_up (SIZE >> round, x, &generated);
    }
  printf ("%a %a %a\n", sum, bins[1], generated);
}

/* This ends only if both iterations run at once.  */
static void
meet (void)
{
  static pthread_barrier_t both;
  pthread_barrier_init (&both, NULL, 2);
#pragma starpu parallel
  for (int i = 0; i < 2; i++)
    pthread_barrier_wait (&both);
}

static void
stand_still (int step)
{
#pragma starpu parallel
  for (int i = 0; i < 10; i += step) /* no step */
    x[i] = 0;
}

/* Each element takes a short sum, after the one before it.  */
__attribute__ ((task, offload)) static void
eliminate (int n, double a[n][n])
{
  for (int r = 1; r < n; r++)
    {
      for (int c = 0; c < r; c++)
        {
          double sum = 1;
          for (int k = 0; k < c; k++)
            sum += a[r][k] * a[k][c];
          a[r][c] = sum / n;
        }
      for (int c = r; c < n; c++)
        for (int k = 0; k < r; k++)
          a[r][c] -= a[r][k] * a[k][c];
    }
}

/* Several short loops in each step.  */
__attribute__ ((task, offload)) static void
extend (int n, float series[n], float next[n])
{
  for (int k = 1; k < n; k++)
    {
      float sum = 1;
      for (int i = 0; i < k; i++)
        sum += series[i];
      for (int i = 0; i < k; i++)
        next[i] = series[k - 1 - i] / sum;
      for (int i = 0; i < k; i++)
        series[i] = next[i];
      series[k] = 1;
    }
}

__attribute__ ((task, offload)) static void
sum_rows (int n, const double a[n][n], double sums[n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sums[i] += a[i][j];
}

int
main (int argc, char **argv)
{
  if (strcmp (argv[1], "sums") == 0)
    print_sums ();
  else if (strcmp (argv[1], "meet") == 0)
    meet ();
  else if (strcmp (argv[1], "step") == 0)
    stand_still (argc - 2);
  else if (strcmp (argv[1], "eliminate") == 0)
    eliminate (ORDER, matrix);
  else if (strcmp (argv[1], "extend") == 0)
    extend (12000, x, x + 12000);
  else
    for (int i = 0; i < 3; i++)
      {
        matrix[7][i] = 1;
        sum_rows (ORDER, matrix, row_sums);
        printf ("%g\n", row_sums[7]);
      }
  return 0;
}

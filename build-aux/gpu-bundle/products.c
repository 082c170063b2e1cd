/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Independent matrix products, which run as tiled kernels, and then the sum of
   their results, which moves those between devices.  Print how many devices
   ran a call, and fail if the sum is wrong.
   Usage: products COUNT  */

#include "../../examples/arguments.h"
#include "../../testsuite/cuda-double/cuda-double.h"

#include <starpu.h>

__attribute__ ((task, offload)) static void
multiply (int n, const float a[n][n], const float b[n][n], float c[n][n])
{
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}

__attribute__ ((task, offload)) static void
add (int n, const float part[n], float total[n])
{
  for (int i = 0; i < n; i++)
    total[i] += part[i];
}

/* From -2 to 2, so that sums are exact in any order.  */
static float
small_integer (void)
{
  static unsigned long long state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (float)((state >> 33) % 5) - 2;
}

static int
devices_used (void)
{
  int devices = 0;
  for (int id = 0; id < (int)starpu_worker_get_count (); id++)
    {
      struct starpu_profiling_worker_info info;
      starpu_profiling_worker_get_info (id, &info);
      devices += starpu_worker_get_type (id) != STARPU_CPU_WORKER
                 && info.executed_tasks > 0;
    }
  return devices;
}

/* Y += SIGN * A X.  */
static void
apply (int n, int sign, float a[n][n], const double x[n], double y[n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += sign * a[i][j] * x[j];
}

/* Whether TOTAL is the sum of each A times its B, as far as multiplying both by
   a vector with no zero shows.  That takes quadratic time.  */
static int
is_right (int count, int n, float a[][n][n], float b[][n][n], float total[n][n])
{
  double x[n], difference[n];
  for (int i = 0; i < n; i++)
    {
      x[i] = 1 + i % 1021;
      difference[i] = 0;
    }
  apply (n, -1, total, x, difference);
  for (int p = 0; p < count; p++)
    {
      double b_times_x[n];
      for (int i = 0; i < n; i++)
        b_times_x[i] = 0;
      apply (n, 1, b[p], x, b_times_x);
      apply (n, 1, a[p], b_times_x, difference);
    }
  for (int i = 0; i < n; i++)
    if (difference[i] != 0)
      return 0;
  return 1;
}

int
main (int argc, char **argv)
{
  int count = size_argument (argc, argv, 1, 1, 100);
  /* No multiple of a tile.  The double runs kernels on one core.  */
  int n = find_cuda_double () ? (count == 1 ? 259 : 131) : 1539;
  float (*a)[n][n] = calloc (3 * count, sizeof *a);
  if (!a)
    return EXIT_FAILURE;
  float (*b)[n][n] = a + count, (*c)[n][n] = b + count;
  for (int p = 0; p < 2 * count; p++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[p][i][j] = small_integer ();

  for (int p = 0; p < count; p++)
    multiply (n, a[p], b[p], c[p]);
  for (int p = 1; p < count; p++)
    add (n * n, c[p][0], c[0][0]);
#pragma starpu wait

  int right = is_right (count, n, a, b, c[0]);
  printf ("%d products on %d devices (%s)\n", count, devices_used (),
          right ? "correct" : "WRONG");
  free (a);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

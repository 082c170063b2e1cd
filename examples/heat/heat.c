/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The heat equation on a square plate, written once for CPUs and devices.
   Usage: heat [SIDE [STEPS [PICTURE.ppm]]]  */

#include "../arguments.h"

#include <math.h>

/* The loop over time stays on the host, and launches two kernels a turn.  */
__attribute__ ((task, offload)) static void
diffuse (int steps, int n, float plate[n][n], float flow[n][n])
{
  for (int step = 0; step < steps; step++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          flow[i][j] = plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1]
                       + plate[i][j + 1] - 4 * plate[i][j];
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          plate[i][j] += 0.2f * flow[i][j];
    }
}

/* A hot ring, and a hot lower edge.  */
static void
light (int n, float plate[n][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      plate[i][j]
          = i == n - 1
            || fabs (hypot (i - 0.4 * n, j - 0.5 * n) / n - 0.25) < 0.06;
}

/* Black, through red and yellow, to white.  Return whether it was written.  */
static int
write_picture (const char *path, int n, float plate[n][n])
{
  FILE *file = fopen (path, "wb");
  if (!file)
    return 0;
  fprintf (file, "P6\n%d %d\n255\n", n, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int colour = 0; colour < 3; colour++)
        putc ((int)(255 * fmin (fmax (3.0 * plate[i][j] - colour, 0), 1)),
              file);
  int failed = ferror (file);
  return fclose (file) == 0 && !failed;
}

int
main (int argc, char **argv)
{
  int n = size_argument (argc, argv, 1, 256, 16384);
  int steps = size_argument (argc, argv, 2, 500, 10000000);
  float (*plate)[n] = calloc (2 * (size_t)n, sizeof *plate);
  if (!plate)
    {
      perror (argv[0]);
      return EXIT_FAILURE;
    }

  light (n, plate);
  diffuse (steps, n, plate, plate + n);

  double heat = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      heat += plate[i][j];
  printf ("mean temperature %.17g after %d steps\n", heat / n / n, steps);

  int status = EXIT_SUCCESS;
  if (argc > 3 && !write_picture (argv[3], n, plate))
    {
      perror (argv[3]);
      status = EXIT_FAILURE;
    }
  free (plate);
  return status;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Print the bytes that a step of examples/stencil moves between the host and
   a device, and the bytes of its halos.  The arrays are registered, and the
   blocks alternate between CPU and OpenCL, so that every halo must cross.  */

#include "../examples/stencil/advance.h"

#include <starpu.h>

enum
{
  BLOCK_LENGTH = 10000,
  BLOCKS = 8,
  CELLS = BLOCKS * BLOCK_LENGTH,
  FIRST_STEPS = 4,
  COUNTED_STEPS = 100,
  SKIPPED = 77
};

static void
run_steps (int first, int count, double *rods[2])
{
  for (int step = first; step < first + count; step++)
    for (int b = 0; b < BLOCKS; b++)
      {
        const double *in = &rods[step % 2][b * BLOCK_LENGTH];
        double *out = &rods[(step + 1) % 2][b * BLOCK_LENGTH + 1];
        if (b % 2 == 0)
          {
#pragma starpu task target("cpu")
            advance (BLOCK_LENGTH, in, out);
          }
        else
          {
#pragma starpu task target("opencl")
            advance (BLOCK_LENGTH, in, out);
          }
      }
#pragma starpu wait
}

/* Since the last call: reading StarPU's counters clears them.  */
static long long
bytes_moved (void)
{
  long long bytes = 0;
  for (int bus = 0; bus < starpu_bus_get_count (); bus++)
    {
      struct starpu_profiling_bus_info info;
      starpu_bus_get_profiling_info (bus, &info);
      bytes += info.transferred_bytes;
    }
  return bytes;
}

int
main (void)
{
#pragma starpu initialize
  if (starpu_worker_get_count_by_type (STARPU_OPENCL_WORKER) <= 0)
    return SKIPPED;
  starpu_profiling_status_set (STARPU_PROFILING_ENABLE);

  double *rods[2] = { new_rod (CELLS), new_rod (CELLS) };
#pragma starpu register rods[0], CELLS + 2
#pragma starpu register rods[1], CELLS + 2
  run_steps (0, FIRST_STEPS, rods);
  bytes_moved ();
  run_steps (FIRST_STEPS, COUNTED_STEPS, rods);
  long long moved = bytes_moved ();
#pragma starpu shutdown

  int steps = FIRST_STEPS + COUNTED_STEPS;
  int correct = moved > 0 && rod_is_correct (CELLS, rods[steps % 2], steps);
  printf ("%g %zu (%s)\n", (double)moved / COUNTED_STEPS,
          2 * (BLOCKS - 1) * sizeof (double), correct ? "correct" : "WRONG");
  free (rods[0]);
  free (rods[1]);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Counters that wrap around: narrow, unsigned and descending ones.  */

#include "../aux/compare.h"

OFFLOAD void
drain_ring (int head, const int ring[512], int out[4][256])
{
  for (int row = 0; row < 4; row++) // parallel
    {
      int taken = 0;
      for (uint8_t at = head; at != 50; at++)
        out[row][taken++] = ring[at];
    }
}

OFFLOAD void
copy_ring (int head, const float ring[512], float out[256])
{
  int taken = 0;
  for (uint8_t at = head; at != 100; at++) // parallel
    out[taken++] = ring[at];
}

OFFLOAD void
bump_ring (int counts[256], unsigned char small[256])
{
  for (uint8_t at = 250; at != 100; at++) // parallel
    counts[at] += 1;
  for (uint8_t at = 3; at != 200; at--) // parallel
    small[at] += at;
}

/* The first step of each wraps around.  */
OFFLOAD void
every_byte (int up[256], int down[256], int early[64])
{
  uint8_t byte = 0;
  do
    up[byte] += byte;
  while (++byte != 0);
  do
    down[byte] += byte;
  while (--byte != 0);
  unsigned i = -1;
  do
    early[i + 1] += 5;
  while (++i < 63);
  for (int k = 0; k < 256; k++) // parallel
    up[k] -= down[k];
}

OFFLOAD void
unsigned_bounds (unsigned n, int x[n], int y[n], int z[n])
{
  for (unsigned i = n - 1; (int)i >= 0; i--) // parallel
    x[i] += i;
  for (unsigned i = n - 1; i != -1u; i--) // parallel
    y[i] += i;
  for (unsigned i = -1; i + 1 < n; i++)
    z[i + 1] += i;
}

OFFLOAD void
step_after_test (unsigned n, int x[n + 1])
{
  unsigned k = n;
  do
    x[k] += k; // parallel
  while (k--);
}

/* A negative step leads down, until the counter wraps around.  */
OFFLOAD void
either_way (size_t n, int step, int x[n])
{
  for (size_t i = step < 0 ? n - 1 : 0; i < n; i += step) // parallel
    x[i] += i;
}

OFFLOAD void
step_from_data (unsigned n, const int choice[1], int x[n])
{
  int step = choice[0] % 2 ? -2 : 3;
  for (unsigned i = n / 2; i < n; i += step) // parallel
    x[i] += i;
}

/* It leaves the upper half of its output alone.  */
OFFLOAD void
lower_half (OUTPUT int x[512])
{
  for (int i = 0; i < 512; i++)
    x[(uint8_t)i] = 7;
  for (int i = 0; i < 100; i++) // parallel
    x[i] += i;
}

/* The inner loop's bounds follow a counter that wraps around.  */
OFFLOAD void
ring_triangle (int sums[256])
{
  for (uint8_t at = 250; at != 20; at++)
    for (int k = at; k < 256; k++)
      sums[k] = sums[k] * 3 % 1000 + at;
}

static int
clamp (int value, int last)
{
  return value < 0 ? 0 : value > last ? last : value;
}

/* With AVX2, PoCL 3.1's vectoriser would get the last columns wrong.
   Also on pocl-avx2.  */
OFFLOAD void
clamped_blur (unsigned height, unsigned width,
              const unsigned char in[height * width],
              unsigned char out[height * width])
{
  for (unsigned y = 0; y < height; y++)  // parallel
    for (unsigned x = 0; x < width; x++) // parallel
      {
        int sum = 0;
        for (int d = -1; d <= 1; d++)
          sum += (d + 2) * in[y * width + clamp (x + d, width - 1)];
        out[y * width + x] = sum / 6;
      }
}

/* The inner bound is a sum that wraps around.  */
OFFLOAD void
wrapping_bound (int n, unsigned base, const unsigned extra[n + 2],
                unsigned a[n])
{
  for (int row = 0; row < n; row++) // parallel
    {
      unsigned hash = 1;
      for (int i = 0; i < base + (extra[row] % 3 + 2); i++)
        hash = hash * 3 + extra[i];
      a[row] = hash;
    }
}

static void
make_calls (int length, int n, int m, int p)
{
  EXACT (drain_ring (237 + n % 16, K[0], (void *)K[1]));
  EXACT (copy_ring (240 + p % 2 * 8, F[0], F[1]));
  EXACT (bump_ring (K[0], B[0]));
  EXACT (every_byte (K[0], K[1], K[2]));
  EXACT (unsigned_bounds (length, K[0], K[1], K[2]));
  EXACT (step_after_test (length, K[0]));
  EXACT (either_way (length, 2, K[0]));
  ON_CPU (either_way (length, -3, K[0]));
  EXACT (step_from_data (length, K[0] + n, K[1]));
  EXACT (step_from_data (length, K[0] + n + 1, K[1]));
  EXACT (lower_half (K[0]));
  EXACT (ring_triangle (K[0]));
  EXACT (clamped_blur (p, length, B[0], B[1]));
  EXACT (wrapping_bound (n, -2, B[0], B[1]));
}

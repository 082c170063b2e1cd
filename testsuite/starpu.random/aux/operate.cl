/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What every task of the random programs computes.  This is both OpenCL C and
   C, so the model and all three targets share it.  */

#ifndef __OPENCL_VERSION__
#define __kernel static
#define __global
#endif

/* What a task does to a buffer that it writes.  */
enum effect
{
  UPDATE,
  OVERWRITE,
  ADD,
  MAXIMIZE,
  TOGGLE
};

static unsigned
mix (unsigned state, unsigned value)
{
  state = (state ^ value) * 0x9e3779b1u;
  return state ^ state >> 15;
}

static unsigned
mix_bytes (unsigned state, int n, __global const unsigned char *bytes)
{
  for (int i = 0; i < n; i++)
    state = mix (state, bytes[i]);
  return state;
}

static void
apply (int effect, unsigned digest, int n, __global unsigned char *bytes)
{
  for (int i = 0; i < n; i++)
    {
      unsigned char value = mix (digest, i) >> 24;
      if (effect == ADD)
        bytes[i] += value;
      else if (effect == TOGGLE)
        bytes[i] ^= value;
      else if (effect != MAXIMIZE || value > bytes[i])
        bytes[i] = value;
    }
}

/* Every byte written depends on every byte read.  */
__kernel void
operate (unsigned digest, int y_effect, int z_effect, int na,
         __global const unsigned char *a, int nb,
         __global const unsigned char *b, int ny, __global unsigned char *y,
         int nz, __global unsigned char *z)
{
  digest = mix_bytes (mix_bytes (digest, na, a), nb, b);
  if (y_effect == UPDATE)
    digest = mix_bytes (digest, ny, y);
  if (z_effect == UPDATE)
    digest = mix_bytes (digest, nz, z);
  apply (y_effect, digest, ny, y);
  apply (z_effect, ~digest, nz, z);
}

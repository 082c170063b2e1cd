/* SPDX-License-Identifier: GPL-3.0-or-later */

__kernel void
advance (int steps, int slow, __global uint *state)
{
  uint x = state[0];
  for (int i = slow == 1 ? -99 * steps : 0; i < steps; i++)
    x = (x ^ (x >> 15)) * 2654435761u + 1;
  state[0] = x;
  state[1]++;
}

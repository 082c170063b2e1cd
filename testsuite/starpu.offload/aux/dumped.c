/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For dump.exp, which knows its names and lines.  */

__attribute__ ((task, offload)) void
weigh_rows (int rows, int width, const float *weights, float *totals)
{
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < width; column++)
      totals[row] = totals[row] / 3 + weights[row * width + column];
}

__attribute__ ((task, offload)) void
prefix (int n, int *x)
{
  for (int i = 1; i < n; i++)
    x[i] += x[i - 1];
}

__attribute__ ((task)) void
unmarked (int n, int *x)
{
  for (int i = 0; i < n; i++)
    x[i]++;
}

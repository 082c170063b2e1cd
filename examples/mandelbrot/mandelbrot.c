/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Draw the Mandelbrot set, and write it to standard output as a PGM picture. */

#include <stdio.h>

enum
{
  SIZE = 1200,
  STEPS = 1000
};

static unsigned char picture[SIZE][SIZE];

// clang-format off
__attribute__ ((task))
// clang-format on
static void
draw_row (int row)
{
  for (int column = 0; column < SIZE; column++)
    {
      double x = 0, y = 0;
      int step = 0;
      for (; step < STEPS && x * x + y * y < 4; step++)
        {
          double next_x = x * x - y * y + 2.5 * column / SIZE - 2;
          y = 2 * x * y + 2.5 * row / SIZE - 1.25;
          x = next_x;
        }
      picture[row][column] = step == STEPS ? 0 : 40 + 8 * step % 216;
    }
}

int
main (void)
{
  for (int row = 0; row < SIZE; row++)
    draw_row (row);
  printf ("P5 %d %d 255\n", SIZE, SIZE);
  return fwrite (picture, sizeof picture, 1, stdout) != 1;
}

/* Filters on images.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

NEST
convolution (int h, int w, const float in[h][w], const float weights[5][5],
             float out[h][w])
{
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++)
      {
        float sum = 0;
        for (int dy = 0; dy < 5; dy++)
          for (int dx = 0; dx < 5; dx++)
            sum += weights[dy][dx] * in[y + dy - 2][x + dx - 2];
        out[y][x] = sum;
      }
}

static void
run_convolution (void)
{
  const int h = 4000, w = 6000;
  void *data2 = floats (h * w);
  void *data3 = floats (25);
  void *data4 = floats (h * w);
  start ();
  convolution (h, w, data2, data3, data4);
  stop ();
}

NEST
wide_blur (int h, int w, int radius, const float in[h][w], float across[h][w],
           float out[h][w])
{
  for (int y = 0; y < h; y++)
    for (int x = radius; x < w - radius; x++)
      {
        float sum = 0;
        for (int d = -radius; d <= radius; d++)
          sum += in[y][x + d];
        across[y][x] = sum;
      }
  for (int y = radius; y < h - radius; y++)
    for (int x = 0; x < w; x++)
      {
        float sum = 0;
        for (int d = -radius; d <= radius; d++)
          sum += across[y + d][x];
        out[y][x] = sum;
      }
}

static void
run_wide_blur (void)
{
  const int h = 2000, w = 3000;
  void *data3 = floats (h * w);
  void *data4 = floats (h * w);
  void *data5 = floats (h * w);
  start ();
  wide_blur (h, w, 9, data3, data4, data5);
  stop ();
}

NEST
edges (int h, int w, const unsigned char in[h * w], unsigned char out[h * w])
{
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      {
        const unsigned char *p = in + y * w + x;
        int gx
            = p[1 - w] + 2 * p[1] + p[1 + w] - p[-1 - w] - 2 * p[-1] - p[w - 1];
        int gy
            = p[w - 1] + 2 * p[w] + p[w + 1] - p[-1 - w] - 2 * p[-w] - p[1 - w];
        float size = sqrtf ((float)(gx * gx + gy * gy));
        out[y * w + x] = size > 255 ? 255 : (unsigned char)size;
      }
}

static void
run_edges (void)
{
  const int h = 4000, w = 6000;
  void *data2 = bytes (h * w, 256);
  void *data3 = bytes (h * w, 256);
  start ();
  edges (h, w, data2, data3);
  stop ();
}

NEST
recursive_blur (int h, int w, float a, float image[h][w])
{
  for (int y = 0; y < h; y++)
    {
      float last = 0;
      for (int x = 0; x < w; x++)
        image[y][x] = last = (1 - a) * image[y][x] + a * last;
      last = 0;
      for (int x = w - 1; x >= 0; x--)
        image[y][x] = last = (1 - a) * image[y][x] + a * last;
    }
  for (int x = 0; x < w; x++)
    {
      float last = 0;
      for (int y = 0; y < h; y++)
        image[y][x] = last = (1 - a) * image[y][x] + a * last;
      last = 0;
      for (int y = h - 1; y >= 0; y--)
        image[y][x] = last = (1 - a) * image[y][x] + a * last;
    }
}

static void
run_recursive_blur (void)
{
  const int h = 2160, w = 3840;
  void *data3 = floats (h * w);
  start ();
  recursive_blur (h, w, 0.7F, data3);
  stop ();
}

NEST
summed_areas (int h, int w, const unsigned char in[h][w],
              int sums[h + 1][w + 1])
{
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      sums[y + 1][x + 1]
          = in[y][x] + sums[y][x + 1] + sums[y + 1][x] - sums[y][x];
}

static void
run_summed_areas (void)
{
  const int h = 5000, w = 6000;
  void *data2 = bytes (h * w, 64);
  void *data3 = integers ((h + 1) * (w + 1), 1);
  start ();
  summed_areas (h, w, data2, data3);
  stop ();
}

NEST
layer (int outputs, int inputs, int n, const float in[inputs][n + 2][n + 2],
       const float weights[outputs][inputs][3][3], float out[outputs][n][n])
{
  for (int o = 0; o < outputs; o++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        {
          float sum = 0;
          for (int c = 0; c < inputs; c++)
            for (int dy = 0; dy < 3; dy++)
              for (int dx = 0; dx < 3; dx++)
                sum += weights[o][c][dy][dx] * in[c][y + dy][x + dx];
          out[o][y][x] = sum > 0 ? sum : 0;
        }
}

static void
run_layer (void)
{
  const int outputs = 48, inputs = 48, n = 112;
  void *data3 = floats (inputs * (n + 2) * (n + 2));
  void *data4 = floats (outputs * inputs * 9);
  void *data5 = floats (outputs * n * n);
  start ();
  layer (outputs, inputs, n, data3, data4, data5);
  stop ();
}

NEST
mandelbrot (int n, int most, int counts[n][n])
{
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      {
        double x = 0;
        double y = 0;
        int count = 0;
        while (x * x + y * y < 4 && count < most)
          {
            double next = x * x - y * y + (2.5 * column / n - 2);
            y = 2 * x * y + (2.5 * row / n - 1.25);
            x = next;
            count++;
          }
        counts[row][column] = count;
      }
}

static void
run_mandelbrot (void)
{
  const int n = 800;
  void *data2 = integers (n * n, 1);
  start ();
  mandelbrot (n, 200, data2);
  stop ();
}

const struct benchmark images[] = { { "convolution", run_convolution },
                                    { "wide-blur", run_wide_blur },
                                    { "edges", run_edges },
                                    { "recursive-blur", run_recursive_blur },
                                    { "summed-areas", run_summed_areas },
                                    { "layer", run_layer },
                                    { "mandelbrot", run_mandelbrot },
                                    { NULL, NULL } };

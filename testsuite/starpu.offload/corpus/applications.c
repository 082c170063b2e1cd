/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small applications, with maths functions, structs and histograms.  */

#include "../aux/compare.h"

struct body
{
  double position[3];
  double mass;
};

OFFLOAD void
n_body (int n, const struct body bodies[n], OUTPUT double force[n][3])
{
  for (int i = 0; i < n; i++) // parallel
    {
      double total[3] = { 0 };
      for (int j = 0; j < n; j++)
        {
          if (j == i)
            continue;
          double apart[3], square = 0.01;
          for (int k = 0; k < 3; k++)
            {
              apart[k] = bodies[j].position[k] - bodies[i].position[k];
              square += apart[k] * apart[k];
            }
          for (int k = 0; k < 3; k++)
            total[k] += bodies[j].mass * apart[k] / (square * sqrt (square));
        }
      for (int k = 0; k < 3; k++)
        force[i][k] = total[k];
    }
}

OFFLOAD void
k_means_step (int n, int clusters, const float points[n][2],
              const float centres[clusters][2], int nearest[n],
              float sums[clusters][2], int counts[clusters])
{
  for (int i = 0; i < n; i++) // parallel
    {
      float least = INFINITY;
      int best = 0;
      for (int c = 0; c < clusters; c++)
        {
          float dx = points[i][0] - centres[c][0];
          float dy = points[i][1] - centres[c][1];
          if (dx * dx + dy * dy < least)
            least = dx * dx + dy * dy, best = c;
        }
      nearest[i] = best;
    }
  for (int i = 0; i < n; i++) // histogram
    {
      counts[nearest[i]]++;
      sums[nearest[i]][0] += points[i][0];
      sums[nearest[i]][1] += points[i][1];
    }
}

static double
normal_distribution (double x)
{
  return 0.5 * erfc (-x * M_SQRT1_2);
}

static void
price_option (double spot, double strike, double years, double *call,
              double *put)
{
  const double rate = 0.02, volatility = 0.3;
  double spread = volatility * sqrt (years);
  double d = (log (spot / strike) + rate * years) / spread + spread / 2;
  double discounted = strike * exp (-rate * years);
  *call = spot * normal_distribution (d)
          - discounted * normal_distribution (d - spread);
  *put = *call - spot + discounted;
}

OFFLOAD void
black_scholes (int n, const double move[n], const double term[n],
               double call[n], double put[n])
{
  for (int i = 0; i < n; i++) // parallel
    price_option (10 + 5 * move[i], 10, 2 + term[i], &call[i], put + i);
}

OFFLOAD void
mandelbrot (int height, int width, int limit, OUTPUT short escape[height][width])
{
  for (int row = 0; row < height; row++)           // parallel
    for (int column = 0; column < width; column++) // parallel
      {
        double re = 3.0 * column / width - 2, im = 2.0 * row / height - 1;
        double x = 0, y = 0;
        int count = 0;
        while (count < limit) // sequential
          {
            double next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
            if (x * x + y * y > 4)
              break;
            count++;
          }
        escape[row][column] = count;
      }
}

OFFLOAD void
softmax_rows (int n, int m, float x[n][m])
{
  for (int i = 0; i < n; i++) // parallel
    {
      float top = -INFINITY, total = 0;
      for (int j = 0; j < m; j++)
        top = fmaxf (top, x[i][j]);
      for (int j = 0; j < m; j++)
        total += x[i][j] = expf (x[i][j] - top);
      for (int j = 0; j < m; j++) // independent
        x[i][j] /= total;
    }
}

OFFLOAD void
count_bytes (size_t n, const unsigned char text[n], unsigned counts[256])
{
  for (int c = 0; c < 256; c++) // independent
    counts[c] = 0;
  for (size_t i = 0; i < n; i++) // histogram
    ++counts[text[i]];
}

OFFLOAD void
scatter_add (int n, const int index[n], const double x[n], double y[1000])
{
  for (int i = 0; i < n; i++) // histogram
    y[index[i]] += x[i];
}

OFFLOAD void
summarize (int n, const int x[n], long long summary[5])
{
  int low = 1000, high = -1;
  unsigned parity = 0;
  long long squares = 0, odd = 0;
  for (int i = 0; i < n; i++) // reduction
    {
      low = x[i] < low ? x[i] : low;
      if (high < x[i])
        high = x[i];
      parity ^= x[i];
      squares += (long long)x[i] * x[i];
      if (x[i] & 1)
        odd++;
    }
  summary[0] = low, summary[1] = high, summary[2] = parity;
  summary[3] = squares, summary[4] = odd;
}

OFFLOAD void
accumulate (int n, const float x[n],
            __attribute__ ((reduction ("+"))) float total[1])
{
  for (int i = 0; i < n; i++) // reduction
    total[0] += x[i];
}

OFFLOAD void
relax_until_calm (int n, double u[n], int rounds[1])
{
  double change;
  int round = 0;
  do
    { // sequential
      change = 0;
      for (int i = 0; i < n; i++) // reduction
        {
          u[i] /= 2;
          change = fmax (change, fabs (u[i]));
        }
      round++;
    }
  while (change > 0.1);
  *rounds = round;
}

static void
make_calls (int length, int n, int m, int p)
{
  CLOSE (n_body (n, (void *)D[0], (void *)D[1]));
  SUMMED (k_means_step (length, p + 1, (void *)F[0], (void *)F[1], K[0],
                        (void *)F[2], K[1]));
  CLOSE (black_scholes (length, D[0], D[1], D[2], D[3]));
  COMPARE (TOLERANT | MAY_USE_CPU, black_scholes (n, D[0], D[1], D[0], D[1]));
  EXACT (mandelbrot (n, m, 30, B[0]));
  CLOSE (softmax_rows (n, m, (void *)F[0]));
  EXACT (count_bytes (length, B[0], B[1]));
  SUMMED (scatter_add (length, K[0], D[0], D[1]));
  EXACT (summarize (length, K[0], B[0]));
  SUMMED (accumulate (length, F[0], F[1]));
  EXACT (relax_until_calm (length, D[0], K[0]));
}

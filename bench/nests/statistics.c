/* Statistics, and other sums over pairs.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "nests.h"

NEST
covariance (int n, int m, const double x[n][m], double mean[m], double c[m][m])
{
  for (int j = 0; j < m; j++)
    {
      mean[j] = 0;
      for (int i = 0; i < n; i++)
        mean[j] += x[i][j];
      mean[j] /= n;
    }
  for (int p = 0; p < m; p++)
    for (int q = 0; q <= p; q++)
      {
        double sum = 0;
        for (int i = 0; i < n; i++)
          sum += (x[i][p] - mean[p]) * (x[i][q] - mean[q]);
        c[p][q] = c[q][p] = sum / (n - 1);
      }
}

static void
run_covariance (void)
{
  const int n = 1000, m = 800;
  void *data2 = doubles (n * m);
  void *data3 = doubles (m);
  void *data4 = doubles (m * m);
  start ();
  covariance (n, m, data2, data3, data4);
  stop ();
}

NEST
standardise (int n, int m, float x[n][m])
{
  for (int j = 0; j < m; j++)
    {
      float sum = 0;
      float squares = 0;
      for (int i = 0; i < n; i++)
        {
          sum += x[i][j];
          squares += x[i][j] * x[i][j];
        }
      float mean = sum / (float)n;
      float deviation = sqrtf (squares / (float)n - mean * mean);
      for (int i = 0; i < n; i++)
        x[i][j] = (x[i][j] - mean) / deviation;
    }
}

static void
run_standardise (void)
{
  const int n = 4000, m = 2000;
  void *data2 = floats (n * m);
  start ();
  standardise (n, m, data2);
  stop ();
}

NEST
nearest_centre (int n, int k, int d, const float points[n][d],
                const float centres[k][d], int nearest[n])
{
  for (int i = 0; i < n; i++)
    {
      float least = INFINITY;
      for (int c = 0; c < k; c++)
        {
          float distance = 0;
          for (int x = 0; x < d; x++)
            distance += (points[i][x] - centres[c][x])
                        * (points[i][x] - centres[c][x]);
          if (distance < least)
            {
              least = distance;
              nearest[i] = c;
            }
        }
    }
}

static void
run_nearest_centre (void)
{
  const int n = 40000, k = 64, d = 48;
  void *data3 = floats (n * d);
  void *data4 = floats (k * d);
  void *data5 = integers (n, 1);
  start ();
  nearest_centre (n, k, d, data3, data4, data5);
  stop ();
}

NEST
softmax (int n, int m, float x[n][m])
{
  for (int i = 0; i < n; i++)
    {
      float most = x[i][0];
      for (int j = 1; j < m; j++)
        most = fmaxf (most, x[i][j]);
      float sum = 0;
      for (int j = 0; j < m; j++)
        {
          x[i][j] = expf (x[i][j] - most);
          sum += x[i][j];
        }
      for (int j = 0; j < m; j++)
        x[i][j] /= sum;
    }
}

static void
run_softmax (void)
{
  const int n = 4000, m = 2000;
  void *data2 = floats (n * m);
  start ();
  softmax (n, m, data2);
  stop ();
}

NEST
histogram (int n, const unsigned char x[n], int counts[256])
{
  for (int i = 0; i < n; i++)
    counts[x[i]]++;
}

static void
run_histogram (void)
{
  const int n = 60000000;
  void *data1 = bytes (n, 256);
  void *data2 = integers (256, 1);
  start ();
  histogram (n, data1, data2);
  stop ();
}

NEST
gravity (int n, const double x[n], const double y[n], const double mass[n],
         double ax[n], double ay[n])
{
  for (int i = 0; i < n; i++)
    {
      ax[i] = ay[i] = 0;
      for (int j = 0; j < n; j++)
        {
          double dx = x[j] - x[i];
          double dy = y[j] - y[i];
          double square = dx * dx + dy * dy + 1e-4;
          double pull = mass[j] / (square * sqrt (square));
          ax[i] += pull * dx;
          ay[i] += pull * dy;
        }
    }
}

static void
run_gravity (void)
{
  const int n = 6000;
  void *data1 = doubles (n);
  void *data2 = doubles (n);
  void *data3 = doubles (n);
  void *data4 = doubles (n);
  void *data5 = doubles (n);
  start ();
  gravity (n, data1, data2, data3, data4, data5);
  stop ();
}

const struct benchmark statistics[]
    = { { "covariance", run_covariance },
        { "standardise", run_standardise },
        { "nearest-centre", run_nearest_centre },
        { "softmax", run_softmax },
        { "histogram", run_histogram },
        { "gravity", run_gravity },
        { NULL, NULL } };

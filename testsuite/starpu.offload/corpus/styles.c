/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ways in which C programmers spell loops and data.  */

#include "../aux/compare.h"

OFFLOAD void
pointer_walk (int n, const float x[n], float y[n])
{
  const float *end = x + n;
  while (x != end) // parallel
    *y++ = *x++ * 0.1f;
}

OFFLOAD void
row_pointers (int n, int m, double A[n * m])
{
  for (int i = 0; i < n; i++) // parallel
    {
      double *row = A + i * m;
      for (double *at = row; at < row + m; ++at) // independent
        *at = *at / 7 + i;
    }
}

OFFLOAD void
counters_afterwards (int n, int x[n], int last[2])
{
  int i, kept = -1;
  for (i = 0; i < n; i += 3) // parallel
    x[i] = -x[i];
  if (n > 0)
    kept = x[0];
  last[0] = i;
  last[1] = kept;
}

OFFLOAD void
downward (unsigned n, const int x[n], int reversed[n], int halves[n])
{
  for (unsigned i = n; i-- > 0;) // parallel
    reversed[n - 1 - i] = x[i];
  for (long i = (long)n - 1; i >= 0; i -= 2) // parallel
    halves[i] = reversed[i] / 2;
}

OFFLOAD void
second_counter (int n, const short x[n], int pairs[2 * n])
{
  for (int i = 0, out = 0; i != n; i++, out += 2) // parallel
    {
      pairs[out] = x[i] >> 3;
      pairs[out + 1] = x[i] % 5;
    }
}

OFFLOAD void
tiled_transpose (int n, int m, const float A[n][m], float T[m][n])
{
  for (int top = 0; top < n; top += 8)      // parallel
    for (int left = 0; left < m; left += 8) // independent
      for (int i = top; i < top + 8 && i < n; i++)
        for (int j = left; j < (left + 8 < m ? left + 8 : m); j++)
          T[j][i] = A[i][j];
}

enum charge { NEGATIVE = -1, NEUTRAL, POSITIVE };

struct particle
{
  char tag;
  double energy;
  struct { short x, y; } cell;
  _Bool alive;
  enum charge charge;
  unsigned char colour[3];
};

struct field
{
  float strength;
  long drift;
};

OFFLOAD void
padded_structs (int n, struct field field, const int seed[n],
                struct particle particles[n])
{
  for (int i = 0; i < n; i++) // parallel
    {
      struct particle *each = &particles[i];
      each->tag++;
      each->charge = seed[i] % 3 - 1;
      each->energy = field.strength * each->charge;
      each->cell.y = each->cell.x + field.drift;
      each->alive = seed[i] & 6;
      each->colour[i % 3] ^= 0x55;
    }
}

struct __attribute__ ((packed)) record
{
  char tag;
  int value;
};

OFFLOAD void
packed_structs (int n, struct record records[n])
{
  for (int i = 0; i < n; i++) // parallel
    records[i].value = records[i].value / 2 + records[i].tag;
}

typedef struct { float re, im; } complex_pair;

static complex_pair
times (complex_pair a, complex_pair b)
{
  return (complex_pair){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

OFFLOAD void
struct_values (int n, const complex_pair x[n], complex_pair y[n])
{
  for (int i = 0; i < n; i++) // parallel
    y[i] = times (times (x[i], x[i]), y[i]);
}

OFFLOAD void
switch_and_tables (int n, int x[n])
{
  static const short primes[] = { 2, 3, 5, 7, 11 };
  for (int i = 0; i < n; i++) // parallel
    {
      switch (x[i] % 7)
        {
        case 0:
          continue;
        case 1:
          x[i] += primes[i % 5];
          /* Fall through.  */
        case 2:
          x[i] *= 2;
          break;
        default:
          x[i] = "0123456789abcdef"[x[i] & 15];
          break;
        case 4 ... 5:
          x[i] = -1;
        }
      x[i]++;
    }
}

OFFLOAD void
reserved_names (int kernel, const float global[kernel], float local[kernel],
                float half)
{
  for (int class = 0; class < kernel; class++) // parallel
    {
      float private = global[class], float4 = half, constant = 2;
      int threadIdx = class, get_global_id = 1, min = 3, this = 4, uint = 5;
      local[class] = private * float4 + constant
                     + (threadIdx + get_global_id + min + this + uint);
    }
}

OFFLOAD void
conversions (int n, const uint64_t bits[n], const float x[n],
             uint64_t mixed[n], double y[n])
{
  for (int64_t i = 0; i < n; i++) // parallel
    {
      uint64_t hash = (bits[i] ^ bits[i] >> 31) * 0x9e3779b97f4a7c15u;
      signed char small = hash;
      unsigned short wrapped = small * 300;
      mixed[i] = hash / (wrapped | 1u) + (small < 1u) + (long)(x[i] * 1e9f);
      float tiny = x[i] * 1e-39f;
      y[i] = sqrt (fabsf (x[i])) + sqrtf (x[i] + 1) / 3 + (float)hash * 1e-19
             + tiny * 1e39;
    }
}

OFFLOAD void
partial_output (int n, const int x[n], int odd[n], OUTPUT int all[n])
{
  for (int i = 0; i < n; i++) // parallel
    if (x[i] & 1)
      odd[i] = all[i] = x[i];
    else
      all[i] = 0;
}

OFFLOAD void
promised_scatter (int n, const int place[n], const float x[n], float y[n])
{
#pragma starpu parallel
  for (int i = 0; i < n; i++) // parallel
    y[place[i]] = x[i];
}

static void
make_calls (int length, int n, int m, int p)
{
  EXACT (pointer_walk (length, F[0], F[1]));
  ANYWHERE (pointer_walk (length, F[0], F[0] + 1));
  EXACT (row_pointers (n, m, D[0]));
  EXACT (counters_afterwards (length, K[0], K[1]));
  EXACT (downward (length, K[0], K[1], K[2]));
  ANYWHERE (downward (length, K[0], K[0], K[0]));
  EXACT (second_counter (length, B[0], K[0]));
  EXACT (tiled_transpose (n, m, (void *)F[0], (void *)F[1]));
  ANYWHERE (tiled_transpose (n, n, (void *)F[0], (void *)F[0]));
  EXACT (padded_structs (length / 2, (struct field){ 0.1f, p }, K[0], B[0]));
  EXACT (packed_structs (length, B[0]));
  EXACT (struct_values (length, (void *)F[0], (void *)F[1]));
  ANYWHERE (struct_values (length, (void *)F[0], (void *)F[0]));
  EXACT (switch_and_tables (length, K[0]));
  EXACT (reserved_names (length, F[0], F[1], 0.7f));
  EXACT (conversions (length, B[0], F[0], B[1], D[0]));
  EXACT (partial_output (length, K[0], K[1], K[2]));

  for (int i = 0; i < length; i++)
    K[0][i] = (i * 11 + 5) % length;
  EXACT (promised_scatter (length, K[0], F[0], F[1]));
}

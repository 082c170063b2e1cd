/* Ways to update a `reduction' buffer, each tried on all short sequences of
   awkward values.  The output must be the sequential program's.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long double extended;
typedef _Complex double complex_double;

static const double reals[] = { NAN, -INFINITY, -0., 0., 2, INFINITY };
/* C does not say which of two zeros fmax gives.  */
static const double one_zero[] = { NAN, -INFINITY, -3, -0., 2, INFINITY };
static const double small[] = { -2, -1, 0, 1, 2, 6 };
static const double halves[] = { -1.5, -.5, 0, .5, 3, 10 };
static const double large[] = { -200, -1, 0, 1, 120, 300 };

static float
greater (float a, float b)
{
  if (a > b)
    return a;
  return b;
}

static void
raise_to (float *most, float value)
{
  if (value <= *most || value != value || *most != *most)
    return;
  *most = value;
}

#define EACH for (int i = 0; i < n; i++)

/* Name, operator, the types of `m' and `x', their values, and the body.  */
// clang-format off
#define MERGED(X) \
  X (by_fmax, "max", float, float, one_zero, EACH *m = fmaxf (*m, x[i])) \
  X (by_fmin, "min", extended, double, one_zero, EACH *m = fminl (x[i], *m)) \
  X (by_wider_fmax, "max", float, float, one_zero, double t = *m; EACH t = fmax (t, fabs (x[i]) + 1); *m = t) \
  X (first_wins, "max", float, float, reals, EACH if (x[i] > *m) *m = x[i]) \
  X (last_wins, "min", double, float, reals, EACH if (x[i] <= *m) *m = x[i]) \
  X (chosen, "min", extended, double, reals, EACH *m = x[i] < *m ? x[i] : *m) \
  X (in_local, "max", double, double, reals, double t = *m; EACH if (t < x[i]) t = x[i]; *m = t) \
  X (magnitude, "max", float, float, reals, EACH if (fabs (x[i]) > *m) *m = fabs (x[i])) \
  X (by_helper, "max", float, float, reals, EACH *m = greater (x[i], *m)) \
  X (by_pointer, "max", float, float, reals, EACH raise_to (m, x[i])) \
  X (filtered, "max", float, float, reals, EACH if (x[i] >= *m && i != 1) *m = x[i]) \
  X (spreads_nan, "max", double, double, reals, EACH if (isnan (x[i]) || x[i] > *m) *m = x[i]) \
  X (spreads_by_else, "min", float, float, reals, EACH { if (x[i] != x[i]) *m = x[i]; else if (x[i] < *m) *m = x[i]; }) \
  X (starts_as_nan, "min", double, double, reals, EACH if (isnan (*m) || x[i] < *m) *m = x[i]) \
  X (skips_nan, "max", float, float, reals, float t = *m; EACH { if (isnan (x[i])) continue; t = t > x[i] ? t : x[i]; } *m = t) \
  X (own_result, "max", float, float, reals, float t = -INFINITY; EACH t = t > x[i] ? t : x[i]; if (t > *m) *m = t) \
  X (sum, "+", float, float, reals, EACH *m += x[i]) \
  X (difference, "+", extended, double, reals, extended t = *m; EACH t -= x[i]; *m = t) \
  X (fused, "+", double, double, reals, EACH *m = fma (x[i], 2, *m)) \
  X (product, "*", double, double, reals, EACH *m *= x[i]) \
  X (complex_sum, "+", complex_double, double, reals, EACH { *m += x[i]; __imag__ *m -= x[i]; }) \
  X (narrow_sum, "+", int8_t, int, large, EACH *m += x[i]) \
  X (narrow_most, "max", int16_t, int8_t, small, EACH *m = *m > x[i] ? *m : x[i]) \
  X (counts, "+", long, float, halves, EACH if (x[i] > 0) ++*m) \
  X (flag, "|", int, int, small, EACH if (x[i] > 0) *m = 1) \
  X (any, "|", bool, int, small, EACH *m = *m || x[i] > 1) \
  X (all, "&", bool, int, small, EACH *m = *m && x[i]) \
  X (parity, "^", bool, int, small, EACH *m ^= x[i] > 0)

#define IN_ORDER(X) \
  X (loses_nan, "max", float, float, reals, EACH *m = *m > x[i] ? *m : x[i]) \
  X (loses_by_helper, "max", float, float, reals, EACH *m = greater (*m, x[i])) \
  X (two_ways, "max", float, float, reals, EACH { if (i ? x[i] >= *m : x[i] > *m) *m = x[i]; }) \
  X (wrong_way, "max", int, int, small, EACH if (x[i] < *m) *m = x[i]) \
  X (too_wide, "max", int8_t, int, large, EACH if (x[i] > *m) *m = x[i]) \
  X (other_sign, "max", int, unsigned, small, EACH if (x[i] > (unsigned)*m) *m = x[i]) \
  X (complex_product, "*", complex_double, double, reals, EACH *m *= x[i]) \
  X (compensated, "+", double, double, reals, double e = 0; EACH { double y = x[i] - e, t = *m + y; e = (t - *m) - y; *m = t; }) \
  X (truncates, "+", int, float, halves, EACH *m += x[i]) \
  X (halves_it, "*", int, int, large, EACH *m *= .5) \
  X (bool_sum, "+", bool, int, small, EACH *m += x[i]) \
  X (bool_xor, "^", bool, int, small, EACH *m ^= x[i]) \
  X (int_and, "&", int, int, small, EACH *m = *m && x[i]) \
  X (saturates, "+", int, int, small, EACH { int t = *m + x[i]; *m = t > 3 ? 3 : t; }) \
  X (clamps, "+", float, float, small, EACH *m = fmaxf (*m + x[i], 0)) \
  X (horner, "+", int, int, small, EACH *m = *m * 2 + x[i]) \
  X (alternates, "+", int, int, small, int t = *m; EACH t = x[i] - t; *m = t) \
  X (divides, "*", int, int, large, EACH *m /= x[i] | 1) \
  X (remainder_of, "+", int, int, large, EACH *m = (*m + x[i]) % 7) \
  X (narrows, "+", int, int, large, int8_t t = *m; EACH t += x[i]; *m = t) \
  X (resets, "+", int, int, small, EACH { if (x[i] == 0) *m = 0; *m += x[i]; }) \
  X (late_reset, "+", int, int, small, int t = *m; EACH { if (i == 1) t = 0; t += x[i]; } *m = t) \
  X (stops, "max", int, int, small, EACH { if (x[i] < *m) break; *m = x[i]; }) \
  X (through_array, "+", int, int, small, int t[2]; t[n & 1] = *m; EACH *m += t[n & 1] + x[i]) \
  X (through_bytes, "+", int, int, small, int t; memcpy (&t, m, sizeof t); EACH *m += t + x[i]) \
  X (zero_shortcut, "*", double, double, reals, EACH { if (x[i] == 0) *m = 0; else *m *= x[i]; })
// clang-format on

/* Each call adds to COPIES whether it got a private copy of REAL.  */
#define DEFINE(name, spelling, type, data, values, ...)                        \
  __attribute__ ((task, access (read_only, 2, 1), access (read_write, 4, 3),   \
                  access (read_write, 6, 3))) static void                      \
  name (int n, const data *x, int one,                                         \
        __attribute__ ((reduction (spelling))) type *m,                        \
        __attribute__ ((untracked)) const void *real,                          \
        __attribute__ ((reduction ("+"))) int *copies)                         \
  {                                                                            \
    (void)x, (void)one;                                                        \
    *copies += m != real;                                                      \
    __VA_ARGS__;                                                               \
  }
MERGED (DEFINE)
IN_ORDER (DEFINE)

enum
{
  VALUES = 6,
  CASES = VALUES * VALUES * VALUES
};

/* Which NaN arithmetic gives is not defined, so they all count as one.  */
static uint64_t
hash_real (uint64_t hash, double value)
{
  uint64_t bits = 1;
  if (!isnan (value))
    memcpy (&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x100000001b3;
  return hash ^ hash >> 29;
}

/* Each earlier value gets each pair of values, shared in some way between two
   calls.  Returns how many calls had a private copy.  */
#define TRY(name, spelling, type, data, values, ...)                           \
  static int try_##name (void)                                                 \
  {                                                                            \
    static type totals[CASES];                                                 \
    static data pairs[CASES][2];                                               \
    int copies = 0;                                                            \
    for (int k = 0; k < CASES; k++)                                            \
      {                                                                        \
        totals[k] = AS (type, values[k % VALUES]);                             \
        pairs[k][0] = AS (data, values[k / VALUES % VALUES]);                  \
        pairs[k][1] = AS (data, values[k / VALUES / VALUES]);                  \
      }                                                                        \
    for (int k = 0; k < CASES; k++)                                            \
      {                                                                        \
        int first = (k + k / VALUES + k / VALUES / VALUES) % 3;                \
        name (first, pairs[k], 1, &totals[k], &totals[k], &copies);            \
        name (2 - first, pairs[k] + first, 1, &totals[k], &totals[k],          \
              &copies);                                                        \
      }                                                                        \
    _Pragma ("starpu wait");                                                   \
    uint64_t hash = 0;                                                         \
    for (int k = 0; k < CASES; k++)                                            \
      hash = hash_real (hash_real (hash, __real__ totals[k]),                  \
                        __imag__ totals[k]);                                   \
    printf (#name ": %llx\n", (unsigned long long)hash);                       \
    return copies;                                                             \
  }
/* An integer goes through `long', which is defined where it does not fit.  */
#define AS(type, value)                                                        \
  ((type).5 == (type).25 ? (type)(long)(value) : (type)(value))
MERGED (TRY)
IN_ORDER (TRY)

static void
expect_copies (const char *name, int found, int least, int most)
{
#ifdef STARPU_GCC_PLUGIN
  if (found < least || found > most)
    fprintf (stderr, "%s: %d calls had a private copy\n", name, found);
#else
  (void)name, (void)found, (void)least, (void)most;
#endif
}

/* At least LEAST_COPIES calls of each form that can be merged get a copy.  */
static void
try_all_forms (int least_copies)
{
#define EXPECT_MERGED(name, ...)                                               \
  expect_copies (#name, try_##name (), least_copies, 2 * CASES);
#define EXPECT_IN_ORDER(name, ...) expect_copies (#name, try_##name (), 0, 0);
  MERGED (EXPECT_MERGED)
  IN_ORDER (EXPECT_IN_ORDER)
}

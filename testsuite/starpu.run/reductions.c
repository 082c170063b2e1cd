/* Every reduction on every type, and the other modes.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "0" } */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef long double extended;
typedef _Complex float complex_float;
typedef _Complex double complex_double;
typedef _Complex long double complex_extended;

#define ARITHMETIC(X, type)                                                    \
  X (type, add, "+", a + b) X (type, multiply, "*", a *b)
#define ORDERED(X, type)                                                       \
  ARITHMETIC (X, type)                                                         \
  X (type, least, "min", b < a ? b : a) X (type, most, "max", b > a ? b : a)
#define INTEGER(X, type)                                                       \
  ORDERED (X, type)                                                            \
  X (type, both, "&", a &b)                                                    \
  X (type, either, "|", a | b) X (type, differ, "^", a ^ b)
#define ALL(X)                                                                 \
  INTEGER (X, bool)                                                            \
  INTEGER (X, char) INTEGER (X, uint8_t) INTEGER (X, int16_t)                  \
      INTEGER (X, unsigned) INTEGER (X, int64_t) INTEGER (X, uint64_t)         \
          ORDERED (X, float) ORDERED (X, double) ORDERED (X, extended)         \
              ARITHMETIC (X, complex_float) ARITHMETIC (X, complex_double)     \
                  ARITHMETIC (X, complex_extended)

/* The last element is left alone, so it shows a wrong identity.  */
#define DEFINE(type, name, spelling, formula)                                  \
  __attribute__ ((task, access (read_write, 2, 1))) static void                \
      name##_##type (int n, __attribute__ ((reduction (spelling))) type *x,    \
                     type b)                                                   \
  {                                                                            \
    for (int i = 0; i < n - 1; i++, b = (type)(0 - b))                         \
      {                                                                        \
        type a = x[i];                                                         \
        x[i] = (type)(formula);                                                \
      }                                                                        \
  }

#define TRY(type, name, spelling, formula)                                     \
  for (int first = -3; first < 4; first += 3)                                  \
    {                                                                          \
      type x[3] = { (type)first, (type)first, (type)first };                   \
      for (int i = 1; i < 4; i++)                                              \
        name##_##type (3, x, (type)(2 * i + 1));                               \
      _Pragma ("starpu wait x");                                               \
      printf (#type " " spelling ": %Lf %Lf %Lf\n", (extended) __real__ x[0],  \
              (extended) __real__ x[1], (extended) __real__ x[2]);             \
    }

ALL (DEFINE)

__attribute__ ((task, access (write_only, 2, 1),
                access (read_write, 3, 1))) static void
record (int n, int *copy __attribute__ ((output)),
        __attribute__ ((commute)) int *sum,
        FILE *log __attribute__ ((untracked)))
{
  for (int i = 0; i < n; i++)
    sum[i] += copy[i] = i + 1;
  fputs ("recorded\n", log);
}

int
main (void)
{
  ALL (TRY)

  int copies[4][2], sum[2] = { 10, 20 };
  for (int i = 0; i < 4; i++)
    record (2, copies[i], sum, stdout);
#pragma starpu wait
  printf ("%d %d %d\n", copies[3][1], sum[0], sum[1]);
}

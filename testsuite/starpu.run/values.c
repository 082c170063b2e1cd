/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Values of every kind reach the body intact, as copies made at the call.  */
/* { dg-do run } */
/* { dg-options "-Wno-psabi" } */
/* { dg-prune-output "-Wvolatile" } */

#include "aux/check.h"
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum colour
{
  RED,
  GREEN = 1000
};
struct mixed
{
  char tag;
  double weight;
  unsigned flags : 3;
};
struct __attribute__ ((packed)) unpadded
{
  char tag;
  long value;
};
struct __attribute__ ((aligned (64))) cache_line
{
  int value;
};
struct large
{
  unsigned char bytes[20000];
};
struct empty
{
};
union bits
{
  float real;
  uint32_t integer;
};
typedef float four_floats __attribute__ ((vector_size (16)));

static int bodies_run;

static void
note_run (void)
{
  __atomic_add_fetch (&bodies_run, 1, __ATOMIC_SEQ_CST);
}

__attribute__ ((task)) static void
integers (bool b, signed char c, long long ll, unsigned short us, const int i,
          unsigned char uc, size_t size, enum colour e, volatile short s)
{
  CHECK (b && c == -128 && ll == LLONG_MIN && us == 65535 && i == -7);
  CHECK (uc == 255 && size == SIZE_MAX && e == GREEN && s == -2);
  note_run ();
}

__attribute__ ((task)) static void
reals (char padding, float f, long double ld, double d, _Complex double z,
       four_floats v)
{
  CHECK (padding == 'p' && f == 0.1f && ld == 1.0L / 3 && d == 2.0);
  CHECK (__real__ z == 1.5 && __imag__ z == -2.5);
  CHECK (v[0] == 1 && v[3] == 4);
  note_run ();
}

__attribute__ ((task)) static void
aggregates (struct empty nothing, struct unpadded u, struct mixed m,
            struct cache_line line, union bits b)
{
  volatile uintptr_t address = (uintptr_t)&line;
  (void)nothing;
  CHECK (u.tag == 'u' && u.value == -1234567);
  CHECK (m.tag == 'm' && m.weight == 0.25 && m.flags == 5);
  CHECK (line.value == 64 && address % 64 == 0);
  CHECK (b.integer == 0x3f800000);
  note_run ();
}

static int
twice (int n)
{
  return 2 * n;
}

__attribute__ ((task)) static void
functions (int (*pointer) (int), int decayed (int), void (*null) (void))
{
  CHECK (pointer (3) == 6 && decayed (4) == 8 && !null);
  note_run ();
}

__attribute__ ((task)) static void
spoil_copy (struct large copy, int expected)
{
  linger ();
  CHECK (copy.bytes[0] == expected);
  CHECK (copy.bytes[sizeof copy.bytes - 1] == expected);
  memset (&copy, 0xff, sizeof copy);
  note_run ();
}

int
main (void)
{
  _Complex double z;
  __real__ z = 1.5;
  __imag__ z = -2.5;
  four_floats v = { 1, 2, 3, 4 };
  struct empty nothing = {};
  struct unpadded u = { 'u', -1234567 };
  struct mixed m = { 'm', 0.25, 5 };
  struct cache_line line = { 64 };
  union bits b = { 1.0f };

  integers (42, -128, LLONG_MIN, 65535, -7, 255, SIZE_MAX, GREEN, -2);
  reals ('p', 0.1, 1.0L / 3, 2, z, v);
  functions (twice, twice, NULL);
  /* Several pending calls, lest one be aligned by luck.  */
  for (int i = 0; i < 8; i++)
    aggregates (nothing, u, m, line, b);

  static struct large original;
  for (int i = 1; i <= 4; i++)
    {
      memset (&original, i, sizeof original);
      spoil_copy (original, i);
    }
#pragma starpu wait
  CHECK (original.bytes[0] == 4);
  CHECK (bodies_run == 3 + 8 + 4);
  return 0;
}

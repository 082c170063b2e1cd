/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every spelling of `register' covers exactly the bytes that it names.  */
/* { dg-do run } */
/* { dg-no-oracle } */

#include "aux/check.h"
#include <starpu-gcc.h>
#include <starpu.h>
#include <sys/mman.h>

#define PRAGMA(...) _Pragma (#__VA_ARGS__)
#define REGISTER(pointer, count) PRAGMA (starpu register pointer, count)
#define UNREGISTER(pointer) PRAGMA (starpu unregister pointer)
#define BLOCK(statements)                                                      \
  {                                                                            \
    statements                                                                 \
  }
#define SIDE 4
#define SQUARE(n) ((n) * (n))
#define ROW(i) &data[(i)*SIDE]

#define EXPECT_BYTES(pointer, bytes)                                           \
  CHECK (starpu_data_get_size (starpu_gcc_handle (pointer)) == (bytes));       \
  UNREGISTER (pointer)
#define EXPECT_ELEMENTS(pointer, count)                                        \
  EXPECT_BYTES (pointer, (count) * sizeof *(pointer))

static double data[64];
static int evaluations;

static double *
row (int i, int side)
{
  evaluations++;
  return data + i * side;
}

static void
check_arrays (int n)
{
  short fixed[7], matrix[3][5], variable[n];
  struct
  {
    char tag;
    float samples[6];
  } record, *indirect = &record;

#pragma starpu register fixed
  EXPECT_BYTES (fixed, sizeof fixed);
#pragma starpu register fixed 7
  EXPECT_BYTES (fixed, sizeof fixed);
#pragma starpu register fixed, 7
  EXPECT_BYTES (fixed, sizeof fixed);
#pragma starpu register matrix
  EXPECT_BYTES (matrix, sizeof matrix);
#pragma starpu register matrix[1]
  EXPECT_ELEMENTS (matrix[1], 5);
#pragma starpu register variable
  EXPECT_ELEMENTS (variable, n);
#pragma starpu register variable, n
  EXPECT_ELEMENTS (variable, n);
#pragma starpu register record.samples
  EXPECT_ELEMENTS (record.samples, 6);
#pragma starpu register indirect->samples 6
  EXPECT_ELEMENTS (record.samples, 6);
#pragma starpu register indirect 1
  EXPECT_BYTES (indirect, sizeof record);
}

static void
check_space_separated (double *p, int n)
{
  /* clang-format off */
#pragma starpu register p 10
  EXPECT_ELEMENTS (p, 10);
#pragma starpu register p n
  EXPECT_ELEMENTS (p, n);
#pragma starpu register p n * n + 1
  EXPECT_ELEMENTS (p, n * n + 1);
#pragma starpu register &p[2 * n] (n * n)
  EXPECT_ELEMENTS (p + 2 * n, n * n);
#pragma starpu register p + n 2
  EXPECT_ELEMENTS (p + n, 2);
#pragma starpu register p sizeof data / sizeof data[0]
  EXPECT_BYTES (p, sizeof data);
#pragma starpu register ((char *) p) 5
  EXPECT_BYTES (p, 5);
#pragma starpu register (row (1, n)) n
  EXPECT_ELEMENTS (p + n, n);
#pragma starpu register ROW (2) SQUARE (SIDE)
  EXPECT_ELEMENTS (p + 8, 16);
  /* clang-format on */
}

static void
check_comma_separated (double *p, unsigned char n)
{
  /* Variables may be named like pragmas.  */
  int wait = 2, starpu = 3;

  /* clang-format off */
#pragma starpu register (char *) p, n > 2 ? 5 : 6
  EXPECT_BYTES (p, 5);
#pragma starpu register p, wait * starpu /* A comment, with a comma.  */
  EXPECT_ELEMENTS (p, 6);
#  pragma   starpu register ROW (1), \
    SQUARE (SIDE)
  EXPECT_ELEMENTS (p + 4, 16);
  _Pragma ("starpu register p, SIDE") EXPECT_ELEMENTS (p, 4);
  BLOCK (REGISTER (p, SIDE) REGISTER (ROW (1), SQUARE (2)))
  EXPECT_ELEMENTS (p, 4);
  EXPECT_ELEMENTS (p + 4, 4);

  evaluations = 0;
#pragma starpu register row (1, SIDE), n++
  CHECK (evaluations == 1 && n == 4);
  CHECK (starpu_data_get_size (starpu_gcc_handle (p + 4)) == 3 * sizeof *p);
#pragma starpu unregister row (1, SIDE)
  CHECK (evaluations == 2);
#if 0
#pragma starpu no such pragma
#endif
  /* clang-format on */
}

__attribute__ ((task)) static void
mark (char *byte)
{
  *byte = 1;
}

/* StarPU's own vector lengths wrap at 32 bits.  Only one page is touched.  */
static void
check_huge (void)
{
  if (sizeof (size_t) < 8)
    return;
  size_t size = (size_t)5 << 30;
  char *huge
      = (char *)mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK (huge != MAP_FAILED);
  REGISTER (huge, size);
  mark (huge + size - 1);
  EXPECT_BYTES (huge, size);
  CHECK (huge[size - 1] == 1);
  munmap (huge, size);
}

int
main (void)
{
  check_arrays (9);
  check_space_separated (data, 3);
  check_comma_separated (data, 3);
  check_huge ();
  return 0;
}

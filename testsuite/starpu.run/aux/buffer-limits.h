/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Null, empty, huge and many buffers.  The including file adds a device's
   implementations.  */

#include "check.h"
#include <stdint.h>
#include <sys/mman.h>

#define TEN_BUFFERS                                                            \
  int a[1], int b[1], int c[1], int d[1], int e[1], int f[1], int g[1],        \
      int h[1], int i[1], int j[1]

/* With nothing to copy, it writes '0' if FROM is null, then 'c' on the CPU or
   'd' on a device.  */
__attribute__ ((task)) static void
copy_ends (int64_t n, const char from[n], __attribute__ ((output)) char to[2])
{
  to[0] = n ? from[0] : from ? '?' : '0';
  to[1] = n ? from[n - 1] : 'c';
}

__attribute__ ((task)) static void
mark_ends (int64_t n, char x[n], char first, char last)
{
  x[0] = first;
  x[n - 1] = last;
}

__attribute__ ((task)) static void
rotate_ten (TEN_BUFFERS)
{
  int first = *a;
  *a = *b, *b = *c, *c = *d, *d = *e, *e = *f;
  *f = *g, *g = *h, *h = *i, *i = *j, *j = first;
}

/* A device has no address for an empty buffer.  */
static void
check_null_and_empty (int on_device)
{
  char null[2], empty[2];
  copy_ends (0, NULL, null);
  copy_ends (0, empty + 1, empty);
#pragma starpu wait
  CHECK (null[0] == '0' && null[1] == (on_device ? 'd' : 'c'));
  CHECK (empty[0] == (on_device ? '0' : '?') && empty[1] == null[1]);
}

static void
check_many_buffers (void)
{
  int x[10] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 };
  for (int round = 0; round < 3; round++)
    rotate_ten (x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8,
                x + 9);
#pragma starpu wait
  for (int i = 0; i < 10; i++)
    CHECK (x[i] == (i + 3) % 10);
}

/* One buffer that earlier calls have cut into hundreds of pieces.  */
static void
check_many_pieces (void)
{
  static char x[600];
  char ends[2];
  for (int i = 0; i < 600; i += 2)
    mark_ends (2, x + i, i % 100, i % 100 + 1);
  copy_ends (596, x + 2, ends);
#pragma starpu wait
  CHECK (ends[0] == 2 && ends[1] == 97);
}

/* The memory is hardly touched.  It is too large for the device, so only the
   last call runs there.  */
static void
check_huge_calls (char *x, int64_t size, char mark)
{
  char whole[2], slice[2];
  mark_ends (size, x, mark, mark + 1);
  copy_ends (size, x, whole);
  mark_ends (size - 1, x + 1, mark + 2, mark + 3);
  copy_ends (1, x + size - 1, slice);
#pragma starpu wait
  CHECK (whole[0] == mark && whole[1] == mark + 1 && slice[0] == mark + 3);
}

static void
check_huge_buffer (void)
{
  int64_t size = ((int64_t)1 << 32) + 100;
  char *x = mmap (NULL, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK (x != MAP_FAILED);
  check_huge_calls (x, size, 10);
#pragma starpu register x, size
  check_huge_calls (x, size, 20);
#pragma starpu unregister x
  CHECK (x[0] == 20 && x[1] == 22 && x[99] == 0 && x[size - 1] == 23);
  munmap (x, size);
}

/* StarPU's copies of earlier blocks fill the device, and each block of two
   pieces still has to be gathered there.  */
static void
check_full_device (void)
{
  enum
  {
    BLOCKS = 5,
    PIECE = 5 << 20
  };
  static char blocks[BLOCKS][2 * PIECE];
  char ends[BLOCKS][2];
  for (int b = 0; b < BLOCKS; b++)
    {
      mark_ends (PIECE, blocks[b], b + 1, 0);
      mark_ends (PIECE, blocks[b] + PIECE, 0, b + 2);
      copy_ends (2 * PIECE, blocks[b], ends[b]);
    }
#pragma starpu wait
  for (int b = 0; b < BLOCKS; b++)
    CHECK (ends[b][0] == b + 1 && ends[b][1] == b + 2);
}

static void
check_buffer_limits (int on_device)
{
  check_null_and_empty (on_device);
  check_many_buffers ();
  check_many_pieces ();
  check_huge_buffer ();
  check_full_device ();
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Usage: random-tiles SEED COUNT
   Make random calls on tiles and ranges of one matrix, with several strides, and
   let the host read and write between them.  A copy has the same done in order.  */

#include "../../starpu.run/aux/check.h"

#include <starpu-gcc.h>
#include <string.h>

enum { SIZE = 288 };

#define BODY                                                                   \
  for (int i = 0; i < rows; i++)                                               \
    for (int j = 0; j < columns; j++)                                          \
      to[i * to_ld + j] = to[i * to_ld + j] * 3 + from[i * from_ld + j] + salt

#define PARAMETERS                                                             \
  int rows, int columns, const unsigned *from, int from_ld, unsigned *to,      \
      int to_ld, unsigned salt

static void in_order (PARAMETERS) { BODY; }

__attribute__ ((task)) static void inferred (PARAMETERS) { BODY; }

__attribute__ ((task, offload)) static void generated (PARAMETERS) { BODY; }

__attribute__ ((task)) static void
stated (PARAMETERS)
{
#pragma starpu reads from, columns, strided(rows, from_ld)
#pragma starpu writes to, columns, strided(rows, to_ld)
  BODY;
}

static unsigned state;

static int
draw (int limit)
{
  state = state * 1103515245 + 12345;
  return (state >> 16) % limit;
}

/* Where a tile starts, and its stride, which may be negative or overlap.  */
static int
draw_tile (int rows, int columns, int *ld)
{
  static const int strides[] = { 24, 24, 24, 24, 12, 48, 7, -24, 3 };
  *ld = strides[draw (9)];
  int span = (rows - 1) * abs (*ld);
  return draw (SIZE - span - columns + 1) + (*ld < 0 ? span : 0);
}

static void
run (unsigned seed)
{
  static unsigned matrix[SIZE], copy[SIZE];
  void (*const tasks[]) (PARAMETERS) = { inferred, stated, generated };
  state = seed;
  for (int i = 0; i < SIZE; i++)
    matrix[i] = copy[i] = draw (100);
  for (int step = 0; step < 60; step++)
    if (draw (6) > 0)
      {
        int rows = 1 + draw (5), columns = 1 + draw (rows > 1 ? 8 : 40);
        int from_ld, to_ld, salt = draw (100);
        int from = draw_tile (rows, columns, &from_ld);
        int to = draw_tile (rows, columns, &to_ld);
        tasks[draw (3)] (rows, columns, matrix + from, from_ld, matrix + to, to_ld, salt);
        in_order (rows, columns, copy + from, from_ld, copy + to, to_ld, salt);
      }
    else
      {
        int at = draw (SIZE);
        CHECK (matrix[at] == copy[at]);
        if (draw (2))
          matrix[at] = copy[at] = step;
      }
  CHECK (memcmp (matrix, copy, sizeof matrix) == 0);
}

int
main (int argc, char **argv)
{
#ifdef DISTRIBUTED
#pragma starpu initialize distributed
#endif
  for (int i = 0; i < atoi (argv[2]); i++)
    run (atoi (argv[1]) + i);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A search: in how many ways can queens share a board in peace?  The one
   attribute is all that it needs.  Each call gets a copy of `next', so the loop
   goes on while earlier calls still run.

   Usage: queens [SIZE]  */

#include "../arguments.h"

enum
{
  LARGEST = 16
};

struct board
{
  int size;
  /* The columns of the queens in the first so many rows.  */
  int rows;
  int columns[LARGEST];
};

static int
is_safe (const struct board *board, int column)
{
  for (int i = 0; i < board->rows; i++)
    if (board->columns[i] == column
        || abs (board->columns[i] - column) == board->rows - i)
      return 0;
  return 1;
}

__attribute__ ((task)) static long
solutions (const struct board *board)
{
  if (board->rows == board->size)
    return 1;
  long count = 0;
  struct board next = *board;
  next.rows++;
  for (int column = 0; column < board->size; column++)
    if (is_safe (board, column))
      {
        next.columns[board->rows] = column;
        count += solutions (&next);
      }
  return count;
}

int
main (int argc, char **argv)
{
  static const long known[LARGEST]
      = { 1,   0,   0,    2,     10,    4,      40,      92,
          352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512 };
  struct board empty = { size_argument (argc, argv, 1, 13, LARGEST), 0, { 0 } };
  long count = solutions (&empty);
  int correct = count == known[empty.size - 1];
  printf ("%ld ways to place %d queens (%s)\n", count, empty.size,
          correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

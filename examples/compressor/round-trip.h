/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A main function that makes up a text, has `compress_file' compress it, and
   checks that it comes back.  */

#ifndef EXAMPLES_COMPRESSOR_ROUND_TRIP_H
#define EXAMPLES_COMPRESSOR_ROUND_TRIP_H

#include "../arguments.h"
#include "../clock.h"
#include "blocks.h"

/* So many blocks are used in turn.  */
enum
{
  BLOCKS = 64
};
static struct block blocks[BLOCKS];

static void compress_file (FILE *in, FILE *out);

static void
write_text (FILE *out, long size)
{
  static const char *const words[]
      = { "the ",  "a ",      "task ", "reads ", "writes ", "tile ",
          "of ",   "row ",    "and ",  "waits ", "for ",    "each ",
          "call ", "matrix ", "its ",  "end.\n" };
  unsigned state = 1;
  while (size > 0)
    {
      state = state * 1664525 + 1013904223;
      size -= (long)fwrite (words[state >> 28], 1, strlen (words[state >> 28]),
                            out);
    }
}

static int
expands_to (FILE *packed, FILE *text)
{
  while (read_packed (&blocks[0], packed))
    {
      size_t size = blocks[0].size;
      if (fread (blocks[1].plain, 1, size, text) != size
          || memcmp (blocks[0].plain, blocks[1].plain, size) != 0)
        return 0;
    }
  return getc (text) == EOF;
}

int
main (int argc, char **argv)
{
  long size = 1024L * size_argument (argc, argv, 1, 50000, 10000000);
  FILE *text = tmpfile ();
  FILE *packed = tmpfile ();
  if (!text || !packed)
    abort ();
  write_text (text, size);
  rewind (text);

  double start = seconds_now ();
  compress_file (text, packed);
  double elapsed = seconds_now () - start;

  long packed_size = ftell (packed);
  rewind (text);
  rewind (packed);
  int correct = expands_to (packed, text);
  printf ("%.4f s, %ld bytes became %ld (%s)\n", elapsed, ftell (text),
          packed_size, correct ? "correct" : "WRONG");
  fclose (text);
  fclose (packed);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif

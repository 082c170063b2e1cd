/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A block compressor.  The blocks are compressed side by side, and written in
   order because those calls use one stream.  The only additions to the
   sequential program are the two attributes in blocks.h.

   Usage: compressor [KIBIBYTES]  */

#include "round-trip.h"

static void
compress_file (FILE *in, FILE *out)
{
  for (long i = 0;; i++)
    {
      struct block *block = &blocks[i % BLOCKS];
      block->size = (int)fread (block->plain, 1, BLOCK_SIZE, in);
      if (block->size == 0)
        return;
      compress (block);
      write_block (block, out);
    }
}

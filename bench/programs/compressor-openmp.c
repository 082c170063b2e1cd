/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The compressor with OpenMP's tasks.  */

#include "../../examples/compressor/round-trip.h"

static void
compress_file (FILE *in, FILE *out)
{
#pragma omp parallel
#pragma omp single
  for (long i = 0;; i++)
    {
      struct block *block = &blocks[i % BLOCKS];
#pragma omp taskwait depend(inout : *block)
      block->size = (int)fread (block->plain, 1, BLOCK_SIZE, in);
      if (block->size == 0)
        break;
#pragma omp task depend(inout : *block)
      compress (block);
#pragma omp task depend(in : *block) depend(inout : *out)
      write_block (block, out);
    }
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Compressing a block by finding repeats in it, and writing it out.  A packed
   block is a list of items.  A first byte under 128 is one less than the
   number of plain bytes that follow.  Any other gives the length of a repeat,
   and two more bytes say how far back that is.  */

#ifndef EXAMPLES_COMPRESSOR_BLOCKS_H
#define EXAMPLES_COMPRESSOR_BLOCKS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
  BLOCK_SIZE = 1 << 16,
  SHORTEST_REPEAT = 4,
  LONGEST_ITEM = 128,
  HASHES = 1 << 13,
  MOST_TRIES = 16
};

struct block
{
  int size;
  int packed_size;
  unsigned char plain[BLOCK_SIZE];
  unsigned char packed[BLOCK_SIZE + BLOCK_SIZE / LONGEST_ITEM + 1];
};

/* The earlier places in a block that begin with the same bytes, nearest
   first.  Each list ends with 0.  */
struct chains
{
  unsigned short first[HASHES];
  unsigned short next[BLOCK_SIZE];
};

/* Add PLACE in BLOCK to CHAINS.  Return the length of the longest repeat that
   starts there, and store its DISTANCE.  */
static int
find_repeat (const struct block *block, struct chains *chains, int place,
             int *distance)
{
  unsigned start;
  memcpy (&start, &block->plain[place], sizeof start);
  unsigned hash = (start * 2654435761U >> 16) % HASHES;
  int earlier = chains->next[place] = chains->first[hash];
  chains->first[hash] = (unsigned short)place;

  int longest = 0;
  for (int tries = 0; earlier && tries < MOST_TRIES; tries++)
    {
      int length = 0;
      while (length < LONGEST_ITEM && place + length < block->size
             && block->plain[earlier + length] == block->plain[place + length])
        length++;
      if (length > longest)
        {
          longest = length;
          *distance = place - earlier;
        }
      earlier = chains->next[earlier];
    }
  return longest;
}

__attribute__ ((task)) static void
compress (struct block *block)
{
  struct chains chains = { { 0 }, { 0 } };
  int size = 0;
  /* Where the count of the last plain bytes is, if those may go on.  */
  int run = -1;
  for (int place = 0; place < block->size;)
    {
      int distance = 0;
      int length = place + SHORTEST_REPEAT <= block->size
                       ? find_repeat (block, &chains, place, &distance)
                       : 0;
      if (length >= SHORTEST_REPEAT)
        {
          block->packed[size++] = (unsigned char)(LONGEST_ITEM + length - 1);
          block->packed[size++] = (unsigned char)distance;
          block->packed[size++] = (unsigned char)(distance >> 8);
          place += length;
          run = -1;
          continue;
        }
      if (run < 0 || block->packed[run] == LONGEST_ITEM - 1)
        block->packed[run = size++] = 0;
      else
        block->packed[run]++;
      block->packed[size++] = block->plain[place++];
    }
  block->packed_size = size;
}

__attribute__ ((task)) static void
write_block (const struct block *block, FILE *out)
{
  if (fwrite (&block->packed_size, sizeof block->packed_size, 1, out) != 1
      || fwrite (block->packed, block->packed_size, 1, out) != 1)
    {
      perror ("compressor");
      exit (EXIT_FAILURE);
    }
}

/* Read a packed BLOCK from IN and expand it.  Return 0 at the end.  */
static int
read_packed (struct block *block, FILE *in)
{
  if (fread (&block->packed_size, sizeof block->packed_size, 1, in) != 1
      || fread (block->packed, block->packed_size, 1, in) != 1)
    return 0;
  unsigned char *to = block->plain;
  for (int i = 0; i < block->packed_size;)
    {
      const unsigned char *item = &block->packed[i];
      int length = item[0] % LONGEST_ITEM + 1;
      int is_repeat = item[0] >= LONGEST_ITEM;
      const unsigned char *from
          = is_repeat ? to - item[1] - (item[2] << 8) : item + 1;
      i += is_repeat ? 3 : 1 + length;
      while (length-- > 0)
        *to++ = *from++;
    }
  block->size = (int)(to - block->plain);
  return 1;
}

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each rank's peak memory and the bytes that it sends in the factorisation of
   examples/distributed-cholesky, beside what the layout predicts.  StarPU
   counts only under STARPU_COMM_STATS (1.3) or STARPU_MPI_STATS (1.4).  */

#include "../../examples/cholesky/factorise.h"
#include "../../examples/distributed-cholesky/spread-matrix.h"

#include <starpu-gcc.h>
#include <starpu_mpi.h>
#include <sys/resource.h>

enum
{
  MIB = 1 << 20,
  LEAST_CACHE_MIB = 64
};

static double
peak_mib (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return (double)usage.ru_maxrss * 1024 / MIB;
}

static double
sent_mib (int ranks)
{
  size_t sent_to[ranks];
  double total = 0;

  for (int rank = 0; rank < ranks; rank++)
    sent_to[rank] = 0;
#if STARPU_MAJOR_VERSION == 1 && STARPU_MINOR_VERSION < 4
  starpu_mpi_comm_amounts_retrieve (sent_to);
#else
  starpu_mpi_comm_stats_retrieve (sent_to);
#endif
  for (int rank = 0; rank < ranks; rank++)
    total += (double)sent_to[rank];
  return total / MIB;
}

/* The finished tile at ROW and COLUMN updates the rest of that row, and the
   column numbered ROW.  */
static int
is_read_by (int rank, int ranks, int tiles, int row, int column)
{
  int reads = 0;
  for (int j = column + 1; j <= row; j++)
    reads |= tile_owner (row, j, ranks) == rank;
  for (int i = row + 1; i < tiles; i++)
    reads |= tile_owner (i, row, ranks) == rank;
  return reads;
}

int
main (int argc, char **argv)
{
  struct matrix a = allocate_matrix (argc, argv);
  int n = a.tile_order;
  double tile_mib = (double)sizeof (double) * n * n / MIB;

#pragma starpu initialize distributed
  int rank = starpu_gcc_rank ();
  int ranks = starpu_gcc_ranks ();
  double before = peak_mib ();
  double share = 0;
  double to_send = 0;

  for (int i = 0; i < a.tiles; i++)
    for (int j = 0; j <= i; j++)
      {
        if (tile_owner (i, j, ranks) == rank)
          {
            fill_tile (order_of (&a), n, i, j, tile (&a, i, j));
            share += tile_mib;
            for (int other = 0; other < ranks; other++)
              if (other != rank && is_read_by (other, ranks, a.tiles, i, j))
                to_send += tile_mib;
          }
#pragma starpu register tile(&a, i, j), (n * n), owner(tile_owner(i, j, ranks))
      }
  factorise (&a);
  for (int i = 0; i < a.tiles; i++)
    for (int j = 0; j <= i; j++)
      {
#pragma starpu unregister tile(&a, i, j), discard
      }

  double cache = fmax (LEAST_CACHE_MIB, share / 2);
  printf ("rank %d: peak %.1f MiB, predicted %.1f (%.1f at the start + %.1f "
          "owned + %.1f cached); sent %.1f MiB, predicted %.1f\n",
          rank, peak_mib (), before + share + cache, before, share, cache,
          ranks > 1 ? sent_mib (ranks) : 0, to_send);
  free (a.elements);
  return EXIT_SUCCESS;
}

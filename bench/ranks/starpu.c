/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The algorithm and the layout of examples/distributed-cholesky, written by
   hand for StarPU-MPI.  */

#include "../../examples/distributed-cholesky/spread-matrix.h"
#include "../cholesky-codelets.h"

#include <starpu_mpi.h>

static int rank;
static int ranks;
static starpu_data_handle_t *handles;

static starpu_data_handle_t *
handle (int row, int column)
{
  return &handles[(size_t)row * (row + 1) / 2 + column];
}

#define INSERT(codelet, ...)                                                   \
  must (starpu_mpi_task_insert (MPI_COMM_WORLD, &(codelet), __VA_ARGS__, 0))

static void
factorise (const struct matrix *a)
{
  for (int k = 0; k < a->tiles; k++)
    {
      INSERT (potrf_codelet, STARPU_RW, *handle (k, k));
      for (int i = k + 1; i < a->tiles; i++)
        INSERT (trsm_codelet, STARPU_R, *handle (k, k), STARPU_RW,
                *handle (i, k));
      for (int i = k + 1; i < a->tiles; i++)
        {
          INSERT (syrk_codelet, STARPU_R, *handle (i, k), STARPU_RW,
                  *handle (i, i));
          for (int j = k + 1; j < i; j++)
            INSERT (gemm_codelet, STARPU_R, *handle (i, k), STARPU_R,
                    *handle (j, k), STARPU_RW, *handle (i, j));
        }
      /* Nothing reads this column again, so its copies' memory can be reused.
       */
      for (int i = k; i < a->tiles; i++)
        starpu_mpi_cache_flush (MPI_COMM_WORLD, *handle (i, k));
    }
  must (starpu_mpi_wait_for_all (MPI_COMM_WORLD));
  MPI_Barrier (MPI_COMM_WORLD);
}

/* No task is pending, and with CPU workers alone the tiles are in place.  */
static void
multiply (const struct matrix *a, int transposed, const double *x, double *y)
{
  int n = a->tile_order;

  if (rank != 0)
    memset (y, 0, order_of (a) * sizeof *y);
  for (int i = 0; i < a->tiles; i++)
    for (int j = 0; j <= i; j++)
      if (tile_owner (i, j, ranks) == rank)
        tile_gemv (n, transposed, tile (a, i, j), &x[(transposed ? i : j) * n],
                   &y[(transposed ? j : i) * n]);
  MPI_Allreduce (MPI_IN_PLACE, y, order_of (a), MPI_DOUBLE, MPI_SUM,
                 MPI_COMM_WORLD);
}

static void
register_tile (const struct matrix *a, int row, int column)
{
  int n = a->tile_order;
  int owner = tile_owner (row, column, ranks);
  double *own = owner == rank ? tile (a, row, column) : NULL;

  if (own)
    fill_tile (order_of (a), n, row, column, own);
  starpu_vector_data_register (handle (row, column), own ? STARPU_MAIN_RAM : -1,
                               (uintptr_t)own, n * n, sizeof *own);
  starpu_mpi_data_register (*handle (row, column),
                            handle (row, column) - handles, owner);
}

int
main (int argc, char **argv)
{
  struct matrix a = allocate_matrix (argc, argv);
  size_t count = (size_t)a.tiles * (a.tiles + 1) / 2;
  int level;

  tile_order = a.tile_order;
  handles = calloc (count, sizeof (starpu_data_handle_t));
  must (handles ? 0 : -ENOMEM);
  MPI_Init_thread (&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  must (starpu_mpi_init_conf (&argc, &argv, 0, MPI_COMM_WORLD, NULL));
  MPI_Comm_rank (MPI_COMM_WORLD, &rank);
  MPI_Comm_size (MPI_COMM_WORLD, &ranks);
  for (int i = 0; i < a.tiles; i++)
    for (int j = 0; j <= i; j++)
      register_tile (&a, i, j);

  int status = time_and_check_spread (&a, rank, factorise, multiply);

  for (size_t i = 0; i < count; i++)
    starpu_data_unregister (handles[i]);
  starpu_mpi_shutdown ();
  MPI_Finalize ();
  free (handles);
  free (a.elements);
  return status;
}

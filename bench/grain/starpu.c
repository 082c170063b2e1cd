/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The graphs, written by hand for StarPU.  Each block has a handle, which is
   registered and unregistered outside the timing.  */

#include "../by-hand.h"
#include "kernels.h"
#include "problem.h"

static const struct problem *current;
static starpu_data_handle_t *handles;

static starpu_data_handle_t
handle_of (const void *block)
{
  size_t offset = (const char *)block - (const char *)current->blocks;
  return handles[offset / current->block_bytes];
}

static struct cell *
cell_of (void *buffer)
{
  return vector_of (buffer);
}

/* All tasks have the same size, so that none needs a value packed for it.  */

static void
blend_on_cpu (void **cells, void *values)
{
  (void)values;
  cell_of (cells[3])->value = spin (
      current->size, cell_of (cells[0])->value + cell_of (cells[1])->value
                         + cell_of (cells[2])->value);
}

static void
advance_on_cpu (void **cells, void *values)
{
  (void)values;
  struct cell *cell = cell_of (cells[0]);
  cell->value = spin (current->size, cell->value);
}

static void
merge_on_cpu (void **cells, void *values)
{
  (void)values;
  cell_of (cells[2])->value = spin (
      current->size, cell_of (cells[0])->value + cell_of (cells[1])->value);
}

static void
follow_on_cpu (void **cells, void *values)
{
  (void)values;
  struct cell *cell = cell_of (cells[0]);
  cell->value = spin (cell->trips, cell->value);
}

static void
potrf_on_cpu (void **tiles, void *values)
{
  (void)values;
  tile_potrf (current->size, vector_of (tiles[0]));
}

static void
trsm_on_cpu (void **tiles, void *values)
{
  (void)values;
  tile_trsm (current->size, vector_of (tiles[0]), vector_of (tiles[1]));
}

static void
syrk_on_cpu (void **tiles, void *values)
{
  (void)values;
  tile_syrk (current->size, vector_of (tiles[0]), vector_of (tiles[1]));
}

static void
gemm_on_cpu (void **tiles, void *values)
{
  (void)values;
  tile_gemm (current->size, vector_of (tiles[0]), vector_of (tiles[1]),
             vector_of (tiles[2]));
}

/* Submit FUNCTION on some blocks: it updates the last, and reads the rest.
   Each use has a codelet of its own.  */
#define SUBMIT(function, ...)                                                  \
  do                                                                           \
    {                                                                          \
      static struct starpu_codelet codelet                                     \
          = { .cpu_funcs = { function },                                       \
              .nbuffers = STARPU_VARIABLE_NBUFFERS };                          \
      const void *blocks[] = { __VA_ARGS__ };                                  \
      submit (&codelet, sizeof blocks / sizeof *blocks, blocks);               \
    }                                                                          \
  while (0)

static void
submit (struct starpu_codelet *codelet, int count, const void **blocks)
{
  struct starpu_task *task = starpu_task_create ();
  task->cl = codelet;
  task->nbuffers = count;
  for (int i = 0; i < count; i++)
    {
      task->handles[i] = handle_of (blocks[i]);
      task->modes[i] = i < count - 1 ? STARPU_R : STARPU_RW;
    }
  must (starpu_task_submit (task));
}

static void
blend (int trips, const struct cell *a, const struct cell *b,
       const struct cell *c, struct cell *out)
{
  (void)trips;
  SUBMIT (blend_on_cpu, a, b, c, out);
}

static void
advance (int trips, struct cell *cell)
{
  (void)trips;
  SUBMIT (advance_on_cpu, cell);
}

static void
fill (int trips, struct cell *cell)
{
  advance (trips, cell);
}

static void
merge (int trips, const struct cell *a, const struct cell *b, struct cell *out)
{
  (void)trips;
  SUBMIT (merge_on_cpu, a, b, out);
}

static void
follow (struct cell *cell)
{
  SUBMIT (follow_on_cpu, cell);
}

static void
potrf (int n, double *a)
{
  (void)n;
  SUBMIT (potrf_on_cpu, a);
}

static void
trsm (int n, const double *l, double *a)
{
  (void)n;
  SUBMIT (trsm_on_cpu, l, a);
}

static void
syrk (int n, const double *a, double *c)
{
  (void)n;
  SUBMIT (syrk_on_cpu, a, c);
}

static void
gemm (int n, const double *a, const double *b, double *c)
{
  (void)n;
  SUBMIT (gemm_on_cpu, a, b, c);
}

#include "graphs.h"

void
start_runtime (const struct problem *problem)
{
  must (starpu_init (NULL));
  current = problem;
  handles = calloc (problem->block_count, sizeof *handles);
  if (!handles)
    abort ();
  for (int i = 0; i < problem->block_count; i++)
    starpu_vector_data_register (&handles[i], STARPU_MAIN_RAM,
                                 (uintptr_t)problem->blocks
                                     + i * problem->block_bytes,
                                 problem->block_bytes, 1);
}

void
solve (const struct problem *problem)
{
  submit_graph (problem);
  must (starpu_task_wait_for_all ());
}

void
stop_runtime (const struct problem *problem)
{
  for (int i = 0; i < problem->block_count; i++)
    starpu_data_unregister (handles[i]);
  free (handles);
  starpu_shutdown ();
}

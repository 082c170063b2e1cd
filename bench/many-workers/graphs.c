/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Run a wide graph of tasks that sleep for uneven times.  Print the makespan
   of a greedy list schedule of the times that they took, over the real one.
   Usage: many-workers-graphs independent|stencil [WORKERS [LONGEST [STEPS]]]
   A task sleeps for a fifth of LONGEST to LONGEST microseconds.  STARPU_NCPU
   must be WORKERS.  */

#include "sleepers.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum
{
  WIDTH_PER_WORKER = 4,
  MOST_STEPS = 1000
};

/* A cache line each.  */
struct cell
{
  _Alignas(64) uint64_t value;
  double took;
};

/* The first WIDTH cells are given.  A task writes each of the others, so that
   only what it reads orders it: in a stencil, three cells of the step before,
   in a ring.  */
struct graph
{
  bool is_stencil;
  int width, size;
  struct cell *cells;
  int *microseconds;
};

static void *
allocate (int count, size_t size)
{
  void *memory = aligned_alloc (size, count * size);
  if (!memory)
    abort ();
  return memset (memory, 0, count * size);
}

/* SIDE is -1, 0 or 1.  */
static int
input_of (const struct graph *graph, int i, int side)
{
  int width = graph->width;
  return (i / width - 1) * width + (i + side) % width;
}

static uint64_t
mix (int own, uint64_t a, uint64_t b, uint64_t c)
{
  return own + 3 * a + 5 * b + 7 * c;
}

__attribute__ ((task)) static void
fill (int microseconds, struct cell out[1])
{
  out->took = sleep_for (microseconds);
  out->value += microseconds;
}

__attribute__ ((task)) static void
blend (int microseconds, const struct cell a[1], const struct cell b[1],
       const struct cell c[1], struct cell out[1])
{
  out->took = sleep_for (microseconds);
  out->value += mix (microseconds, a->value, b->value, c->value);
}

static double
time_graph (const struct graph *graph)
{
  struct cell *cells = graph->cells;
  double start = seconds_on (CLOCK_MONOTONIC);
  for (int i = graph->width; i < graph->size; i++)
    if (graph->is_stencil)
      blend (graph->microseconds[i], &cells[input_of (graph, i, -1)],
             &cells[input_of (graph, i, 0)], &cells[input_of (graph, i, 1)],
             &cells[i]);
    else
      fill (graph->microseconds[i], &cells[i]);
#pragma starpu wait
  return seconds_on (CLOCK_MONOTONIC) - start;
}

static bool
is_solved (const struct graph *graph)
{
  const struct cell *cells = graph->cells;
  for (int i = graph->width; i < graph->size; i++)
    {
      uint64_t expected = graph->microseconds[i];
      if (graph->is_stencil)
        expected
            = mix (graph->microseconds[i], cells[input_of (graph, i, -1)].value,
                   cells[input_of (graph, i, 0)].value,
                   cells[input_of (graph, i, 1)].value);
      if (cells[i].value != expected)
        return false;
    }
  return true;
}

/* In the simulation, ENDS has the time when each cell is written: infinity
   until its task starts.  */
static double
ready_time (const struct graph *graph, const double *ends, int i)
{
  double time = 0;
  if (graph->is_stencil)
    for (int side = -1; side <= 1; side++)
      time = fmax (time, ends[input_of (graph, i, side)]);
  return time;
}

/* Of the tasks that have not started, of which FIRST is the first, return the
   first that is ready by NOW; or else the one that is ready soonest.  */
static int
next_task (const struct graph *graph, const double *ends, int first, double now)
{
  int next = first;
  double soonest = INFINITY;
  for (int i = first; i < graph->size && soonest > now; i++)
    if (isinf (ends[i]) && ready_time (graph, ends, i) < soonest)
      {
        next = i;
        soonest = ready_time (graph, ends, i);
      }
  return next;
}

/* No worker is idle while a task is ready, and only tasks take time.  */
static double
greedy_makespan (const struct graph *graph, int workers)
{
  double *free_at = allocate (workers, sizeof *free_at);
  double *ends = allocate (graph->size, sizeof *ends);
  for (int i = graph->width; i < graph->size; i++)
    ends[i] = INFINITY;

  double makespan = 0;
  for (int first = graph->width; first < graph->size;)
    {
      double *worker = free_at;
      for (int w = 1; w < workers; w++)
        if (free_at[w] < *worker)
          worker = &free_at[w];

      int i = next_task (graph, ends, first, *worker);
      double start = fmax (*worker, ready_time (graph, ends, i));
      *worker = ends[i] = start + graph->cells[i].took;
      makespan = fmax (makespan, ends[i]);
      while (first < graph->size && !isinf (ends[first]))
        first++;
    }
  free (ends);
  free (free_at);
  return makespan;
}

int
main (int argc, char **argv)
{
  struct graph graph;
  graph.is_stencil = argc > 1 && strcmp (argv[1], "stencil") == 0;
  if (!graph.is_stencil && (argc < 2 || strcmp (argv[1], "independent") != 0))
    {
      fprintf (stderr,
               "Usage: %s independent|stencil [WORKERS [LONGEST [STEPS]]]\n",
               argv[0]);
      return EXIT_FAILURE;
    }
  int workers = size_argument (argc, argv, 2, 32, MOST_WORKERS);
  int longest = size_argument (argc, argv, 3, 1000, MOST_MICROSECONDS);
  int steps = size_argument (argc, argv, 4, 64, MOST_STEPS);

  graph.width = WIDTH_PER_WORKER * workers;
  graph.size = (steps + 1) * graph.width;
  graph.cells = allocate (graph.size, sizeof *graph.cells);
  graph.microseconds = allocate (graph.size, sizeof *graph.microseconds);
  srandom (1);
  for (int i = graph.width; i < graph.size; i++)
    graph.microseconds[i] = longest - random () % (longest - longest / 5);

  start_workers (workers);
  double elapsed = time_graph (&graph);

  bool correct = is_solved (&graph);
  double greedy = greedy_makespan (&graph, workers);
  printf ("%.4f = %.4f s over %.4f s (%s)\n", greedy / elapsed, greedy, elapsed,
          correct ? "correct" : "WRONG");
  free (graph.microseconds);
  free (graph.cells);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

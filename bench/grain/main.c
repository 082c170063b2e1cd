/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Time one contender on one graph, and print the microseconds a task.
   Usage: grain-CONTENDER GRAPH [SIZE [TASKS]]
   SIZE is a task's trips, or for cholesky a tile's order.  */

#include "../../examples/arguments.h"
#include "../clock.h"
#include "problem.h"

#include <string.h>

enum
{
  MOST_TRIPS = 1000000000,
  MOST_TILE_ORDER = 1000,
  MOST_TASKS = 10000000
};

static enum graph
graph_argument (int argc, char **argv)
{
  static const char *const names[GRAPHS]
      = { "stencil", "independent", "chain", "tree", "changing", "cholesky" };

  for (enum graph graph = 0; graph < GRAPHS; graph++)
    if (argc > 1 && strcmp (argv[1], names[graph]) == 0)
      return graph;

  fprintf (stderr, "Usage: %s GRAPH [SIZE [TASKS]]\nThe graphs:", argv[0]);
  for (enum graph graph = 0; graph < GRAPHS; graph++)
    fprintf (stderr, " %s", names[graph]);
  fputc ('\n', stderr);
  exit (EXIT_FAILURE);
}

int
main (int argc, char **argv)
{
  enum graph graph = graph_argument (argc, argv);
  int size = size_argument (argc, argv, 2, 20,
                            graph == CHOLESKY ? MOST_TILE_ORDER : MOST_TRIPS);
  int tasks = size_argument (argc, argv, 3, 10000, MOST_TASKS);
  struct problem problem = make_problem (graph, size, tasks);

  start_runtime (&problem);
  double start = seconds_on (CLOCK_MONOTONIC);
  solve (&problem);
  double elapsed = seconds_on (CLOCK_MONOTONIC) - start;
  stop_runtime (&problem);

  bool correct = is_solved (&problem);
  printf ("%.5g us a task, %d tasks (%s)\n", 1e6 * elapsed / problem.tasks,
          problem.tasks, correct ? "correct" : "WRONG");
  free (problem.blocks);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

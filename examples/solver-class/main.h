/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A main function that runs the solver and checks it.  */

#ifndef EXAMPLES_SOLVER_CLASS_MAIN_H
#define EXAMPLES_SOLVER_CLASS_MAIN_H

#include "../arguments.h"
#include "../clock.h"
#include "cavity.h"

static int
simulate (int argc, char **argv)
{
  int size = size_argument (argc, argv, 1, 1000, 20000);
  int steps = size_argument (argc, argv, 2, 400, 1000000);
  int rows = size_argument (argc, argv, 3, 25, 20000);
  cavity box (size);

  double start = seconds_now ();
  box.advance (steps, rows);
  double elapsed = seconds_now () - start;

  double error = box.error (steps);
  bool correct = error < 1e-9;
  printf ("%.4f s, %d steps, error %.17g (%s)\n", elapsed, steps, error,
          correct ? "correct" : "WRONG");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif

/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Run one algorithm, and print its time and the logarithm of its result.  The
   time includes the runtime's start.

   Usage: recursion NAME [LEVELS]  */

#include "../../examples/arguments.h"
#include "../clock.h"
#include "algorithms.h"

#include <string>
#include <vector>

#ifdef WITH_PEER
#include "peers.h"
#define CHOSEN peer
#else
#define CHOSEN
#endif

namespace
{

double elapsed;

template <typename Body>
double
timed (const Body &body)
{
  double result = 0;
  double start = seconds_on (CLOCK_MONOTONIC);
#ifdef _OPENMP
#pragma omp parallel
#pragma omp single
#endif
  result = static_cast<double> (body ());
  elapsed = seconds_on (CLOCK_MONOTONIC) - start;
  return result;
}

double
sort (bool is_merge)
{
  constexpr int length = 10000000;
  std::vector<int> values (length);
  std::vector<int> spare (length);
  for (int i = 0; i < length; i++)
    values[i] = static_cast<int> (mix (i) >> 34);
  timed ([&] {
    is_merge ? CHOSEN::merge_sort (values.data (), spare.data (), 0, length)
             : CHOSEN::quicksort (values.data (), 0, length - 1);
    return 0;
  });
  for (int i = 1; i < length; i++)
    if (values[i - 1] > values[i])
      exit (EXIT_FAILURE);
  return values[length / 2];
}

double
product ()
{
  constexpr int order = 1024;
  constexpr long ld = order + 8;
  std::vector<double> a (order * ld);
  std::vector<double> c (order * ld);
  for (size_t i = 0; i < a.size (); i++)
    a[i] = static_cast<double> (mix (i) >> 60);
  timed ([&] {
    CHOSEN::multiply (order, a.data (), a.data (), c.data (), ld);
    return 0;
  });
  double sum = 0;
  for (double each : c)
    sum += each;
  return sum;
}

/* A tree of COUNT nodes, which are split at random.  They are stored from FIRST
   on.  */
node *
grow (node *first, long count)
{
  if (count == 0)
    return nullptr;
  auto left = static_cast<long> (mix (count * 31 + first->value) % count);
  *first = { grow (first + 1, left), grow (first + 1 + left, count - 1 - left),
             first->value };
  return first;
}

double
walks ()
{
  std::vector<node> nodes (4000000);
  for (size_t i = 0; i < nodes.size (); i++)
    nodes[i].value = static_cast<long> (i);
  node *tree = grow (nodes.data (), static_cast<long> (nodes.size ()));
  return timed ([=] {
    long sum = 0;
    for (int repeat = 0; repeat < 20; repeat++)
      tree->value = (sum = CHOSEN::walk (tree)) % 7;
    return sum;
  });
}

double
run (const std::string &name, int size)
{
  char board[most_queens] = {};
  constexpr double start = 1e-4;
  if (name == "fibonacci")
    return timed ([=] { return CHOSEN::fibonacci (size + 43); });
  if (name == "queens")
    return timed ([&] { return CHOSEN::queens (size + 12, 0, board); });
  if (name == "merge_sort" || name == "quicksort")
    return sort (name == "merge_sort");
  if (name == "product")
    return product ();
  if (name == "search")
    return timed ([] { return CHOSEN::search (0); });
  if (name == "quadrature")
    return timed ([=] {
      return CHOSEN::integrate (start, 1, integrand (start), integrand (1),
                                1e-18);
    });
  return name == "walk" ? walks () : NAN;
}

}

int
main (int argc, char **argv)
{
#ifdef WITH_PEER
  peer::most_levels = size_argument (argc, argv, 2, 8, 1000);
#endif
  /* The compiler must not know the sizes.  */
  volatile int size = 1;
  double result = run (argc > 1 ? argv[1] : "", size);
  printf ("%.4f %.12f\n", elapsed, std::log (result));
  return std::isnan (result) ? EXIT_FAILURE : EXIT_SUCCESS;
}

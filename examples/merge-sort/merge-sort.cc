/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A merge sort in C++20.  The tasks are templates, their buffers are spans
   and vectors, and one of them throws.

   Usage: merge-sort [LENGTH]  */

#include "../arguments.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <span>
#include <stdexcept>
#include <vector>

namespace
{

constexpr size_t run_length = 4096;

template <typename T>
__attribute__ ((task)) void
fill_randomly (unsigned seed, std::vector<T> &values)
{
  std::minstd_rand random (seed);
  for (T &value : values)
    value = static_cast<T> (random () % 1000000) / 8;
}

template <typename T>
__attribute__ ((task)) void
sort_run (std::span<T> run)
{
  if (std::ranges::any_of (run, [] (T value) { return std::isnan (value); }))
    throw std::domain_error ("a NaN has no place in the order");
  std::ranges::sort (run);
}

/* HALVES is sorted before MIDDLE, and from there on.  */
template <typename T>
__attribute__ ((task)) void
merge_halves (std::span<const T> halves, size_t middle, std::span<T> merged)
{
  std::ranges::merge (halves.first (middle), halves.subspan (middle),
                      merged.begin ());
}

/* The LENGTH elements of VALUES at START, or as many as there are.  */
template <typename T>
std::span<T>
slice (std::vector<T> &values, size_t start, size_t length)
{
  return { &values[start], std::min (length, values.size () - start) };
}

template <typename T>
void
merge_sort (std::vector<T> &values)
{
  std::vector<T> merged (values.size ());

  for (size_t start = 0; start < values.size (); start += run_length)
    sort_run (slice (values, start, run_length));
  for (size_t half = run_length; half < values.size (); half *= 2)
    {
      for (size_t start = 0; start < values.size (); start += 2 * half)
        merge_halves<T> (slice (values, start, 2 * half),
                         std::min (half, values.size () - start),
                         slice (merged, start, 2 * half));
      /* Pending tasks keep the elements that they were given.  */
      values.swap (merged);
    }
}

template <typename T>
bool
sorts_correctly (const char *type, size_t length)
{
  std::vector<T> values (length);
  std::vector<T> expected (length);

  fill_randomly (1, values);
  fill_randomly (1, expected);
  merge_sort (values);

  std::ranges::sort (expected);
  bool correct = values == expected;
  printf ("%zu of %s, with median %.3f (%s)\n", length, type,
          static_cast<double> (values[length / 2]),
          correct ? "correct" : "WRONG");
  return correct;
}

bool
refuses_nan (size_t length)
{
  std::vector<double> values (length);
  values[length / 2] = NAN;
  try
    {
      merge_sort (values);
    }
  catch (const std::domain_error &error)
    {
      printf ("caught \"%s\" (correct)\n", error.what ());
      return true;
    }
  puts ("caught nothing (WRONG)");
  return false;
}

}

int
main (int argc, char **argv)
{
  size_t length = size_argument (argc, argv, 1, 1000000, 100000000);
  bool correct = sorts_correctly<int> ("int", length)
                 && sorts_correctly<double> ("double", length)
                 && refuses_nan (length);
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

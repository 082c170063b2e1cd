/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The plain recursive merge sort, in C++20.  The one attribute is all that it
   needs: there is no cut-off, and the merge waits for the two halves because
   it reads them.  An exception passes up through the recursion.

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

/* SPARE is as long as VALUES.  */
template <typename T>
__attribute__ ((task)) void
merge_sort (std::span<T> values, T *spare)
{
  if (values.size () == 1 && std::isnan (values[0]))
    throw std::domain_error ("a NaN has no place in the order");
  if (values.size () < 2)
    return;
  size_t half = values.size () / 2;
  merge_sort (values.first (half), spare);
  merge_sort (values.subspan (half), spare + half);
  std::merge (values.begin (), values.begin () + half, values.begin () + half,
              values.end (), spare);
  std::copy_n (spare, values.size (), values.begin ());
}

template <typename T>
bool
sorts_correctly (const char *type, size_t length)
{
  std::vector<T> values (length);
  std::vector<T> spare (length);
  std::minstd_rand random (length);
  for (T &value : values)
    value = static_cast<T> (random () % 1000000) / 8;
  std::vector<T> expected = values;

  merge_sort<T> (values, spare.data ());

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
  std::vector<double> spare (length);
  values[length / 2] = NAN;
  try
    {
      merge_sort<double> (values, spare.data ());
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

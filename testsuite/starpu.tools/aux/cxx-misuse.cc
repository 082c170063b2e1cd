/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Commit the misuse that the argument names, at the line marked with it.  */

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

// A vector with a mode has a stand-in, which cannot change its size.
__attribute__ ((task)) static void
resize (__attribute__ ((commute)) std::vector<int> &values, int size)
{
  values.resize (size);
}

__attribute__ ((task)) static void
replace (__attribute__ ((commute)) std::vector<int> &values)
{
  values = std::vector<int> (values.size ());
}

__attribute__ ((task)) static void
fail ()
{
  throw std::runtime_error ("out of luck");
}

__attribute__ ((task)) static void
fail_oddly ()
{
  throw 1;
}

static void
misuse_vector (const std::string &misuse)
{
  std::vector<int> values (4), empty;
  values.reserve (8);
  if (misuse == "vector_grown")
    resize (values, 1000); /* vector_grown */
  else if (misuse == "vector_grown_in_place")
    resize (values, 5); /* vector_grown_in_place */
  else if (misuse == "vector_shrunk")
    resize (values, 3); /* vector_shrunk */
  else if (misuse == "empty_vector_grown")
    resize (empty, 1); /* empty_vector_grown */
  else if (misuse == "vector_replaced")
    replace (values); /* vector_replaced */
  else
    resize (values, 4);
#pragma starpu wait
}

int
main (int argc, char **argv)
{
  std::string misuse = argc > 1 ? argv[1] : "";
  misuse_vector (misuse);
  if (misuse == "pending_at_return")
    fail (); /* pending_at_return */
  else if (misuse == "pending_at_exit")
    {
      fail_oddly (); /* pending_at_exit */
      std::exit (0);
    }
  return 0;
}

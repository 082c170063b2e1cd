/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Nothing is left behind by a call that never runs, or by a library that a task
   closes.  Usage: leftovers CASE  */

#include "cases.h"

#include <dlfcn.h>

static int live;

struct counted
{
  explicit counted (bool throws) : throws (throws) { live++; }

  counted (counted &&other) : throws (other.throws)
  {
    if (throws)
      throw 1;
    live++;
  }

  ~counted () { live--; }

  bool throws;
};

TASK static void
take_two (counted first, counted)
{
  if (first.throws)
    throw 2;
}

/* The first argument has been moved into the call when the second fails.  */
static void
move_throws ()
{
  try
    {
      take_two (counted (false), counted (true));
    }
  catch (int)
    {
    }
#pragma starpu wait
  printf ("%d live\n", live);
}

TASK static void
use_library (const char (&path)[16], int &result)
{
  void *library = dlopen (path, RTLD_NOW);
  result = reinterpret_cast<int (*) ()> (dlsym (library, "run")) ();
  dlclose (library);
}

/* The second library is loaded where the first was.  */
static void
closed_by_task ()
{
  static const char paths[][16] = { "./one.so", "./two.so", "./one.so" };
  for (const auto &path : paths)
    {
      int result;
      use_library (path, result);
#pragma starpu wait
      printf ("%d\n", result);
    }
}

TASK static void
add_one (counted, int &total)
{
  total++;
}

/* A file with no annotations stops StarPU, while an acquire holds up a call.  */
static void
stopped_elsewhere ()
{
  static int held, total;
  for (int round = 0; round < 3; round++)
    {
      add_one (counted (false), total);
#pragma starpu wait
#pragma starpu register &held, 1
#pragma starpu acquire &held
      add_one (counted (false), held);
#ifdef STARPU_GCC_PLUGIN
      reinterpret_cast<void (*) ()> (dlsym (RTLD_DEFAULT, "starpu_shutdown")) ();
#endif
    }
#pragma starpu wait
  printf ("%d %d\n%d live\n", total, held, live);
}

CASES (CASE (move_throws), CASE (closed_by_task), CASE (stopped_elsewhere))

/* Inline tasks and templates are one task in all files, statics included.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-additional-sources "aux/inline-tasks-second.cc" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=serialised" } */

#include "aux/inline-tasks.h"

#include <cstdio>

int
main ()
{
  int x = 0;
  long y = 0;
  count (x);
  add (x, std::make_unique<int> (7));
  own (x);
  task_pointer there = second_file (x, y);
  add (y, std::make_unique<long> (11));
  counter::twice (x);
  counter::negate (x);
#pragma starpu wait
  printf ("%d %ld %d\n", x, y, there == count);
}

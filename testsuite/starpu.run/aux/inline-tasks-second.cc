/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "inline-tasks.h"

template void add (long &, std::unique_ptr<long>);

void
counter::negate (int &x)
{
  x = -x;
}

task_pointer
second_file (int &x, long &y)
{
  count (x);
  add (x, std::make_unique<int> (3));
  add (y, std::make_unique<long> (5));
  counter::twice (x);
  own (x);
  return count;
}

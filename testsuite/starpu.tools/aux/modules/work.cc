/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A module with each kind of task, and with pragmas that importers inline.  */

module;
#include "shared.h"
export module work;
export import :part;

export struct ticket
{
  int number;
  ticket (int number) : number (number) {}
  ticket (const ticket &other) : number (other.number) {}
};

/* It is defined in the implementation unit.  */
export [[starpu::task]] void fill (int (&x)[4], int value);

export [[starpu::task]] inline void
stamp (ticket given, int &x)
{
  x = given.number;
}

export template <typename T>
[[starpu::task]] void
twice (T (&x)[4])
{
  for (T &each : x)
    each *= 2;
}

/* It is not exported, and is for instances that importers make.  */
template <typename T>
[[starpu::task_implementation ("cpu", twice)]] void
twice_by_adding (T (&x)[4])
{
  for (T &each : x)
    each += each;
}

export [[starpu::task, starpu::offload]] inline void
spread (int (&x)[4], int count)
{
#pragma starpu parallel
  for (int i = 0; i < count; i++)
    x[i * 3 % 4] = 2 * x[i * 3 % 4] + triangle (i + 1);
}

export inline void
adjust (int (&x)[4])
{
  [[starpu::heap_allocated, starpu::registered]] int own[4];
  fill (own, 1);
#pragma starpu task priority(1)
  add (x, 5);
  total (own, x[0]);
}

export template <typename T>
void
finish (T &x)
{
#pragma starpu wait
  show (x);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each kind of argument gives one result, whichever way its call is run.  */
/* { dg-once } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "random" } */

#include "aux/check.h"

#include <stdexcept>
#include <string>
#include <vector>

struct alignas (128) wide
{
  long value;
};

__attribute__ ((task)) static void
add (const long &amount, wide weight, long &total)
{
  CHECK (reinterpret_cast<size_t> (&weight) % alignof (wide) == 0);
  total = (total * 3 + amount * weight.value) % 1000003;
}

__attribute__ ((task)) static void
spread (std::string text, std::vector<long> &cells)
{
  cells[text.size () % cells.size ()] += text.back ();
}

__attribute__ ((task)) static void
rotate (std::vector<long> &cells)
{
  std::swap (cells[0], cells[cells[1] % cells.size ()]);
}

__attribute__ ((task)) static void
accumulate (int step, __attribute__ ((reduction ("+"))) float &sum)
{
  sum += 1.F / step;
  sum += 1e-3F;
}

__attribute__ ((task)) static void
fail_from (int first, int step, long &)
{
  if (step >= first)
    throw std::runtime_error (std::to_string (step));
}

int
main ()
{
  long totals[3] = { 1, 2, 3 };
  std::vector<long> cells (5);
  float sum = 0;
  float in_call_order = 0;
  for (int step = 1; step <= 3000; step++)
    {
      /* One constant is the loop's own, and the other is being written.  */
      add (step, { 2 }, totals[step % 3]);
      add (totals[step % 3], { step }, totals[(step + 1) % 3]);
      spread (std::string (20 + step % 7, 'a'), cells);
      rotate (cells);
      accumulate (step, sum);
      in_call_order += 1.F / step + 1e-3F;
    }
#pragma starpu wait
  printf ("%ld %ld %ld %ld\n", totals[0], totals[2], cells[0], cells[4]);
#ifdef STARPU_GCC_PLUGIN
  CHECK (sum == in_call_order);
#endif

  for (int first = 0; first < 40; first++)
    try
      {
        for (int step = 0; step < 50; step++)
          fail_from (first, step, cells[step % 5]);
#pragma starpu wait
        CHECK (false);
      }
    catch (const std::runtime_error &error)
      {
        CHECK (error.what () == std::to_string (first));
      }
}

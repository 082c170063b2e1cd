/* A guard cannot throw, so it stops the program.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-shouldfail } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */
/* { dg-output "unwritten.cc:32: .*task 'parse'.*bad digit.*'#pragma starpu wait'" } */

#include <cstdio>
#include <stdexcept>

[[starpu::task]] static void
parse (char digit, int &value)
{
  if (digit < '0' || digit > '9')
    throw std::runtime_error ("bad digit");
  value = digit - '0';
}

[[starpu::task]] static void
twice (const int &value, int &result)
{
  result = 2 * value;
}

int
main ()
{
  int value = 0, result = 0;
  try
    {
      parse ('x', value);
      twice (value, result);
      std::printf ("%d\n", result);
    }
  catch (std::exception &)
    {
    }
}

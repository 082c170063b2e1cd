/* Exceptions of the host's, and of the library's, pop frames that calls use.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options "-std=c++20" } */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include <cstdio>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

static long seen;

[[starpu::task]] static void
add (std::span<const int> x, long &total)
{
  for (int each : x)
    total += each;
}

__attribute__ ((noinline)) static void
with_local (const std::function<void ()> &thrower)
{
  int local[2000];
  for (int i = 0; i < 2000; i++)
    local[i] = i;
  add (local, seen);
  thrower ();
}

__attribute__ ((noinline)) static void
use_the_stack ()
{
  volatile int junk[8000];
  for (int i = 0; i < 8000; i++)
    junk[i] = -1;
  (void)junk;
}

int
main ()
{
  volatile size_t huge = size_t{ 1 } << 60;
  std::string text = "text";
  std::vector<int> kept;
  for (const std::function<void ()> &thrower :
       std::initializer_list<std::function<void ()>>{
           [] { throw std::runtime_error ("own"); },
           [&] { kept.resize (huge / 8); },
           [&] { text.erase (huge, 1); } })
    try
      {
        std::vector<int> outer (1 << 20, 1);
        add (outer, seen);
        with_local (thrower);
      }
    catch (std::exception &)
      {
        use_the_stack ();
        std::printf ("%ld\n", seen);
      }
}

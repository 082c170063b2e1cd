/* The runtime calls the program's `operator new', whose guards do nothing then.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-set-target-env-var STARPU_GCC_GRAIN "late" } */

#include <cstdio>
#include <cstdlib>
#include <vector>

static long allocated;

/* Its blocks are not malloc's own.  */
void *
operator new (size_t size)
{
  __atomic_fetch_add (&allocated, 1, __ATOMIC_RELAXED);
  return static_cast<char *> (malloc (size + 16)) + 16;
}

void
operator delete (void *block) noexcept
{
  if (block)
    free (static_cast<char *> (block) - 16);
}

void
operator delete (void *block, size_t) noexcept
{
  operator delete (block);
}

[[starpu::task]] static void
add (const std::vector<int> &x, long &total)
{
  for (int each : x)
    total += each;
}

int
main ()
{
  long total = 0;
  for (int i = 0; i < 100; i++)
    add (std::vector<int> (50000, i), total);
  std::printf ("%ld\n", total);
}

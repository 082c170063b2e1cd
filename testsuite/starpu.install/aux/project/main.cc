/* SPDX-License-Identifier: GPL-3.0-or-later */

/* As the sample program, in C++.  */

#include <cstdio>

/* Reading StarPU's headers as C++ would take most of the test's time.  */
#if !__has_include(<starpu.h>) || !__has_include(<starpu-gcc.h>)
#error the headers are not found
#endif
extern "C" int starpu_worker_get_id ();

template <typename T>
[[starpu::task]] void
answer (T half, T (&result)[2])
{
  result[0] = 2 * half;
  result[1] = starpu_worker_get_id ();
}

int
main ()
{
  int result[2] = {};
  answer (21, result);
#pragma starpu wait
  std::printf ("%d %s\n", result[0],
               result[1] >= 0 ? "on a worker" : "in the caller");
}

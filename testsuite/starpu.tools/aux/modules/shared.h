/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A module includes this, and a program imports it as a header unit.  */

extern "C" int printf (const char *, ...);

[[starpu::task]] inline void
add (int (&x)[4], int amount)
{
  for (int &each : x)
    each += amount;
}

/* Nothing refers to it.  */
[[starpu::task_implementation ("cpu", add)]] inline void
add_backwards (int (&x)[4], int amount)
{
  for (int i = 3; i >= 0; i--)
    x[i] += amount;
}

[[starpu::task]] static inline void
negate (int (&x)[4])
{
  for (int &each : x)
    each = -each;
}

inline void
show (int (&x)[4])
{
#pragma starpu wait x
  printf ("%d %d %d %d\n", x[0], x[1], x[2], x[3]);
}

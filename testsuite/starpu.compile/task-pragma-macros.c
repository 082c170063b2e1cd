/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The task pragma may stand among a macro's statements.  */
/* { dg-do compile } */
/* { dg-options "-Wall -Wextra" } */

__attribute__ ((task)) void work (int n);

#define PRAGMA(text) _Pragma (#text)
#define URGENT _Pragma ("starpu task priority(1)")
#define SAME(...) __VA_ARGS__

#define DIRECT(n)                                                              \
  _Pragma ("starpu task priority(1)") work (n);                                \
  work (0)
#define NESTED(n)                                                              \
  do                                                                           \
    {                                                                          \
      PRAGMA (starpu task priority (n) target ("cpu")) work (n);               \
    }                                                                          \
  while (0)
#define WITH_CALL(call)                                                        \
  URGENT call;                                                                 \
  work (0)

void
calls (int n)
{
  DIRECT (n);
  NESTED (n);
  WITH_CALL (work (n));
  SAME (URGENT work (n); work (0));
  SAME (DIRECT (n));
  if (n)
    NESTED (n);
  else
    URGENT work (n);
}

/* Calls that reach a task's body in each way, for debugging.exp.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <unistd.h>

static int values[1];

__attribute__ ((noinline, noipa)) static void
stop_here (void)
{
  usleep (1);
}

__attribute__ ((task)) static void
leaf (int *value)
{
  stop_here ();
  ++*value;
}

__attribute__ ((task)) static void
parent (int *value)
{
  leaf (value); /* nested */
  ++*value;
}

int
main (void)
{
  void (*volatile pointer) (int *) = leaf;
  leaf (values); /* first */
  leaf (values); /* second */
  pointer (values); /* indirect */
  parent (values);
  return values[0] != 5;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Faults in a task's body, for the sanitizers to find.  */

__attribute__ ((task)) static void
add_at (int *values, int index, int amount)
{
  values[index] += amount; /* fault */
}

int
main (int argc, char **argv)
{
  int values[4] __attribute__ ((registered, heap_allocated)) = { 1 };
  if (argv[argc - 1][0] == 'a')
    add_at (values, 4, 0);
  else
    add_at (values, 0, __INT_MAX__);
  return 0;
}

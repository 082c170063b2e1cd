/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A task with no parallel loop gets a warning that names the dependence.  */

#define OFFLOAD __attribute__ ((task, offload))

OFFLOAD void
prefix (int n, int *x)
{
  for (int i = 1; i < n; i++) /* { dg-warning "task '.*prefix.*has no parallel loop, and stays on the CPU: .*'x.i - 1.' on line 11.*'x.i.' on line 11.*no-parallel-loop" } */

    x[i] += x[i - 1];
}

OFFLOAD void
search (int n, int *x)
{
  for (int i = 0; i < n; i++) /* { dg-warning "no parallel loop.*left early" } */
    if (x[i]++ == 7)
      break;
}

OFFLOAD void no_loop (int *x) { *x = 1; } /* { dg-warning "no parallel loop" } */

OFFLOAD void
quiet (int n, int *x)
{
  for (int i = 0; i < n; i++) /* { dg-bogus "loop" } */
    x[i]++;
}

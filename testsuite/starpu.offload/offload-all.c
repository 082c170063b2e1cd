/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The argument `offload' tries every task, and a refusal is then a note.  */
/* { dg-options "-fplugin-arg-starpu-offload -fplugin-arg-starpu-verbose -Werror" } */

int counter __attribute__ ((untracked));

__attribute__ ((task)) void
accepted (int n, int *x)
{
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel" } */
    x[i]++;
}

__attribute__ ((task)) void
refused (int *x)
{
  *x = counter; /* { dg-message "note: task '.*refused.* is not offloaded: .*'counter'" } */
}

__attribute__ ((task)) void
sequential (int n, int *x)
{
  for (int i = 1; i < n; i++) /* { dg-message "note: task '.*sequential.* has no parallel loop" } */
    x[i] += x[i - 1];
}

void
not_a_task (int n, int *x)
{
  for (int i = 0; i < n; i++) /* { dg-bogus "loop" } */
    x[i]++;
}

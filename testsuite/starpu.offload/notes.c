/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `verbose' says what became of each loop, and why.  */
/* { dg-options "-fplugin-arg-starpu-verbose" } */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unbounded" } */

__attribute__ ((task, offload)) void
every_kind (int n, const int *bin, int *x, int *counts)
{
  int sum = 0;
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel: its iterations are independent" } */
    x[i]++;
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel: .*reduction into 'sum'" } */
    sum += x[i];
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel: .*histogram in 'counts'" } */
    counts[bin[i]] += sum;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "loop is parallel: '#pragma starpu parallel' says so" } */
    x[bin[i]] = i;
  for (int i = 0; i < n; i++) /* { dg-message "loop is sequential: .*write of 'x.bin.i..' on line 20 may depend on" } */
    x[bin[i]] = i;
  for (int i = 2; i < n; i++) /* { dg-message "loop is sequential: .*read of 'x.i - 2.' on line 22 depends on the write of 'x.i.'" } */
    x[i] = x[i - 2];
  do /* { dg-bogus "loop" } */
    x[0]++;
  while (0);
}

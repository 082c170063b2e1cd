/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Messages name the pointers that the user wrote, not the variables that stand
   for them in kernels.  */
/* { dg-additional-options "-fplugin-arg-starpu-no-warn=unbounded" } */

__attribute__ ((task, offload)) void
rotates (int n, int *x)
{
  int *p = x, *q = x + n;
  for (int t = 0; t < 7; t++) /* { dg-warning {the read of 'p\[i - 1\]' on line 13 may depend on the write of 'q\[i\]'} } */
    {
      for (int i = 1; i < n; i++)
        q[i] = p[i - 1];
      int *old = p;
      p = q;
      q = old;
    }
}

__attribute__ ((task, offload)) void
through_pointer (int n, const int *bin, int *x)
{
  for (int i = 0; i < n; i++) /* { dg-warning {the read of '(p\[0\]|x\[bin\[i\]\])' on} } */
    {
      int *p = &x[bin[i]];
      x[i] = 0;
      *p = *p * 2 + 1;
    }
}

__attribute__ ((task, offload)) void
walks (int n, int *x)
{
  for (int *p = x + 1; p < x + n; p++) /* { dg-warning {the read of 'x\[\.\.\.\]' on} } */
    *p = p[-1] * 2;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */

static int runs __attribute__ ((untracked));

__attribute__ ((task)) static void
set (int x[1], int value)
{
  __atomic_fetch_add (&runs, 1, __ATOMIC_SEQ_CST);
  *x = value;
}

void
set_all (int n, int *x)
{
  for (int i = 0; i < n; i++)
    set (&x[i], 10 * i);
}

int
count_runs (void)
{
  return __atomic_load_n (&runs, __ATOMIC_SEQ_CST);
}

void
never_called (float *restrict x, const float *restrict y, int n)
{
  for (int i = 0; i < n; i++)
    x[i] += y[i]; /* vectorised */
}

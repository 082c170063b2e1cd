/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `#pragma starpu parallel' is an error against a proved dependence only.  */

#define OFFLOAD __attribute__ ((task, offload))

OFFLOAD void
recurrence (int n, int *x)
{
#pragma starpu parallel
  for (int i = 1; i < n; i++) /* { dg-error "cannot be as '#pragma starpu parallel' says: .*read of 'x.i - 1.'.*write of 'x.i.'" } */
    x[i] = x[i - 1] + 1;
}

OFFLOAD void
carried_scalar (int n, int *x)
{
  int previous = 0;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-error "cannot be as .*'previous'" } */
    previous = x[i] += previous;
}

OFFLOAD void
inner_recurrence (int n, int (*x)[9])
{
  for (int i = 0; i < n; i++)
    {
#pragma starpu parallel
      for (int j = 0; j < 8; j++) /* { dg-error "cannot be as" } */
        x[i][j] = x[i][j + 1];
    }
}

OFFLOAD void
unknown_places (int n, const int *place, int *x)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    x[place[i]] = x[place[i]] / 2;
}

OFFLOAD void
unknown_distance (int n, int distance, int *x)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    x[i + distance] = x[i];
}

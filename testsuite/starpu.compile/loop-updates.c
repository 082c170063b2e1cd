/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which updates in a parallel loop need private copies or atomic operations.  */
/* { dg-options "-fplugin-arg-starpu-verbose" } */

struct matrix
{
  double *data, **rows;
  int ld;
};

static int
index_of (int i, int j, int ld)
{
  return i * ld + j;
}

static double *
element (const struct matrix *m, int i, int j)
{
  return &m->data[i * m->ld + j];
}

static double *
row_of (const struct matrix *m, int i)
{
  return m->rows[i];
}

void
own_elements (const struct matrix *m, double *a, int n)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so$" } */
    for (int j = 0; j < n; j++)
      {
        a[index_of (i, j, n)] *= 2;
        *element (m, i, j) += 1;
        row_of (m, i)[j] += 1;
      }
}

void
shared_elements (const struct matrix *m, double *a, const int *group, int n)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "histogram" } */
    a[index_of (group[i], 0, n)] += 1;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "histogram" } */
    *element (m, i / 2, 0) += 1;
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "histogram" } */
    row_of (m, group[i])[0] += 1;
}

static int gain;
extern int table[256];

void
split (int value, int *high, int *low)
{
  *high = gain * value / 16;
  *low = value % 16;
}

int
look_up (int value)
{
  return table[value];
}

/* Only a callee that can reach the bins must find them up to date.  */
void
calls_between_updates (int *bins, const int *x, int n)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "histogram in 'bins'$" } */
    for (int j = 0; j < n; j++)
      {
        int high, low;
        split (x[i * n + j], &high, &low);
        bins[high + low]++;
      }
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "'bins', updated atomically" } */
    for (int j = 0; j < n; j++)
      bins[look_up (x[i * n + j])]++;
}

static long operations, progress __attribute__ ((untracked));
static long rough_count __attribute__ ((untracked));

static void
counted (void)
{
  operations++;
}

static void
roughly_counted (void)
{
  rough_count++;
}

void
statistics (int *shown, int n)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    counted (); /* { dg-warning "mark the global 'untracked'" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++) /* { dg-message "says so$" } */
    {
      roughly_counted ();
      shown[i] = progress += 2;
    }
}

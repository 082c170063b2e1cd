/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loops that cannot be as `#pragma starpu parallel' says.  */

double global;
void unseen (double *);

int
leaving (int n, int *a)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (a[i])
      break; /* { dg-error "'break' leaves it" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (a[i])
      return i; /* { dg-error "'return' leaves it" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (a[i])
      goto out; /* { dg-error "a jump leaves it" } */
out:
  return -1;
}

void
uncounted (int n, int *a)
{
#pragma starpu parallel
  for (int i = 1; i < n; i *= 2) /* { dg-error "it does not count" } */
    a[i] = 0;
#pragma starpu parallel
  for (int i = 0; a[i]; i++) /* { dg-error "it does not count" } */
    a[i] = 0;
#pragma starpu parallel
  for (int i = 0; i < n; i--) /* { dg-error "moves away from its bound" } */
    a[i] = 0;
}

int
carried (int n, int *a)
{
  int previous = 0, k = 0, last = -1, sum = 0;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      int next = a[i];
      a[i] = previous; /* { dg-error "an earlier one left in 'previous'" } */
      previous = next;
    }
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (i % 2)
      a[k++] = i; /* { dg-error "an earlier one left in 'k'" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      sum += a[i]; /* { dg-error "an earlier one left in 'sum'" } */
      a[i] = sum;
    }
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (a[i])
      last = i; /* { dg-error "only some iterations assign 'last'" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (a[i])
      i += 2; /* { dg-error "changes the counter 'i'" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      global = a[i]; /* { dg-error "all write 'global'" } */
      a[i] = global * global;
    }
  return last;
}

double
unclear (int n, double *a)
{
  double state = 1;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    {
      unseen (&state); /* { dg-warning "runs in order: a function that is not in sight may change 'state'" } */
      a[i] = state;
    }
  return state;
}

int used;
static long hits;
int rand_from (unsigned *);

static void
count_hit (int x)
{
  hits += x;
}

int
hazards (int n, int *a, int *out, int *places)
{
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    if (a[i])
      out[used++] = i; /* { dg-warning "take their places from 'used'" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    out[places[a[i]]++] = i; /* { dg-warning "take their places from 'places'" } */
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    count_hit (a[i]); /* { dg-warning "'count_hit' changes a global" } */

  unsigned seed = 1;
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    a[i] = rand_from (&seed); /* { dg-warning "may change 'seed'" } */

  static char name[20];
#pragma starpu parallel
  for (int i = 0; i < n; i++)
    a[i] = __builtin_sprintf (name, "%d", i) + name[0]; /* { dg-warning "change the same 'name'" } */

  int row[100];
#pragma starpu parallel
  for (int i = 0; i < 100; i++)
    {
      for (int j = i; j < 100; j++)
        row[j] = i; /* { dg-warning "whether 'row' is scratch space" } */
      a[i] = row[99];
    }
  return row[0];
}

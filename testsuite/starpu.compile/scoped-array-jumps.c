/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A jump into an array's scope would skip its set-up but not its clean-up.  */
/* { dg-do compile } */

void use (int *);

void
with_goto (int n)
{
  if (n)
    goto inside; /* { dg-error "jump" } */
  int array[4] __attribute__ ((registered));
inside:
  use (array);
}

void
with_switch (int n)
{
  switch (n)
    {
    case 0:;
      int array[4] __attribute__ ((heap_allocated));
    case 1: /* { dg-error "jump" } */
      use (array);
    }
}

void
within_or_around (int n)
{
  if (n)
    goto around;
  {
    int array[4] __attribute__ ((registered, heap_allocated));
    if (n > 1)
      goto within;
    use (array);
  within:
    use (array);
  }
around:;
}

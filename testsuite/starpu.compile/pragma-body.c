/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A pragma that is an unbraced body means something else without the
   plugin.  */
/* { dg-do compile } */

void work (void);

void
unbraced (int n, float *p)
{
  if (n)
#pragma starpu wait /* { dg-warning ".*\\\[starpu: pragma-body\\\]" } */
  work ();

  if (n)
    work ();
  else
#pragma starpu acquire p /* { dg-warning ".*\\\[starpu: pragma-body\\\]" } */
  work ();

  for (int i = 0; i < n; i++)
#pragma starpu register &p[i], 1 /* { dg-warning ".*\\\[starpu: pragma-body\\\]" } */
  work ();

  while (n--)
    _Pragma ("starpu release p") /* { dg-warning ".*\\\[starpu: pragma-body\\\]" } */
  work ();

  do
#pragma starpu wait /* { dg-warning ".*\\\[starpu: pragma-body\\\]" } */
  while (0);

  if (0)
#pragma starpu shutdown /* { dg-warning ".*\\\[starpu: pragma-body\\\]" } */
  work ();
}

void
unambiguous (int n, float *p)
{
#pragma starpu initialize
  if (n)
    {
#pragma starpu wait
    }
  else
    {
#pragma starpu acquire p
    }
  for (int i = 0; i < n; i++)
    work ();
#pragma starpu wait
  switch (n)
    {
    case 1:
#pragma starpu release p
      break;
    default:
#pragma starpu wait
      goto out;
    }
out:
#pragma starpu shutdown
  return;
}

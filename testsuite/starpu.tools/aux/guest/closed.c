/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A library for leftovers.cc.  Each VALUE gives its task other parameters.  */

#if VALUE == 1
#define MORE
#define ARGUMENTS
#else
#define MORE , long more
#define ARGUMENTS , 0
#endif

__attribute__ ((task)) void
set_value (int x[1] MORE)
{
  *x = VALUE;
}

int
run (void)
{
  int x;
  set_value (&x ARGUMENTS);
#pragma starpu wait
  return x;
}

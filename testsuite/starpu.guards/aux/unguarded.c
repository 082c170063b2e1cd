/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Helpers of the random whole programs, in a file that sees no task.  */

#include <stddef.h>

unsigned
unguarded_read (const unsigned *x, int n)
{
  return x[0] ^ x[n - 1];
}

void
unguarded_write (unsigned *x, int n, unsigned seed)
{
  x[n / 2] += seed;
}

unsigned
unguarded_callback (void (*callback) (unsigned *, size_t, unsigned), unsigned *x, int n)
{
  callback (x, n, x[0] + 1);
  return x[n - 1];
}

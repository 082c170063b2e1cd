/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text that a careless embedding would spoil: "quoted", \n, %s, ??/ and é.  */
__kernel void
increment (__global int *cell)
{
  ++*cell;
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the constructor does of an object whose ABI has the given VERSION.  */

void starpu_gcc_add_unit (void *unit);

static int unit[16] = { VERSION };

int
main (void)
{
  starpu_gcc_add_unit (unit);
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program that is linked with this has guards that wait for nothing.  */

void
starpu_gcc_guard (void)
{
}

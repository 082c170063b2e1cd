/* SPDX-License-Identifier: GPL-3.0-or-later */

int print_answer (void);

int
main (void)
{
  return print_answer ();
}

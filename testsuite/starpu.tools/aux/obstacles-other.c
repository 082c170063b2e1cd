/* A second file for obstacles.c.  It has no guards until it is MENDED.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifdef MENDED
__attribute__ ((task))
#endif
void exported (int *value);

void
call_from_afar (int count, int *values)
{
  for (int i = 0; i < count; i++)
    exported (&values[i]);
}

/* A file of obstacles.c that never has guards.
   SPDX-License-Identifier: GPL-3.0-or-later */

int last_step;

void
log_progress (int step)
{
  last_step = step;
}

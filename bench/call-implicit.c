/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a task call whose buffers nothing registers.  */

#include "step.h"

int
main (void)
{
  return report_calls (time_calls (call_on_fixed_cells));
}

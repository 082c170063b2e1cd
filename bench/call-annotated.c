/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of a task call through the plugin.  */

#include "step.h"

int
main (void)
{
#pragma starpu initialize
  for (int i = 0; i < BUFFERS; i++)
    {
#pragma starpu register &cells[i], 1
    }
  double microseconds = time_calls (call_on_fixed_cells);
#pragma starpu shutdown
  return report_calls (microseconds);
}

/* What a run's totals suggest that the user change.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OBSERVATION_ADVICE_H
#define STARPU_GCC_RUNTIME_OBSERVATION_ADVICE_H

#include "observation/output.h"
#include "observation/totals.h"

namespace starpu_gcc::observation
{

/* The time that one worker would take over all the calls.  It is at least that
   of their critical PATH.  */
moment total_work (const run_totals &totals, const chain &path);

/* What any number of workers could gain, with PATH as the critical one.  */
double speed_up_bound (const run_totals &totals, const chain &path);

/* The advice for the report, as a few sentences for each finding.  */
std::vector<std::string> give_advice (const run_totals &totals,
                                      const run_summary &summary);

}

#endif

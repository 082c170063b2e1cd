/* Warnings about what tasks and their callers do.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "checks/mistakes.h"

#include "checks/bodies.h"
#include "checks/callers.h"
#include "checks/survey.h"

namespace starpu_gcc
{

void
warn_about_mistakes (const std::vector<task> &tasks)
{
  if (tasks.empty ())
    return;
  survey file (tasks);
  for (const task &each : tasks)
    check_bodies (each, file);
  for (tree each : file.callers)
    if (!inhibit_warnings)
      check_caller (each, file);
}

}

/* What the host does to run a task on a device.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_PLAN_H
#define STARPU_GCC_KERNELS_PLAN_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

struct kernel
{
  /* A few words on what it does.  */
  std::string summary;
  std::string name{};
  std::vector<expr> parameters{};
  /* Whether the launch's estimate of its work is more than a guess.  */
  bool is_steady = true;
};

/* Make a plan of BODY, whose parallel loops are launches.  What else needs the
   device's memory becomes kernels of one work-item, and variables that kernels
   pass to each other move to that memory.  The kernels' names start with NAME.

   The host's part of a plan sets only scalars.  It reads the device's memory,
   which means a wait, only where its way depends on the data.  */
void make_plan (statements &body, const std::string &name);

/* The launches in PLAN.  */
std::vector<const statement *> launches_in (const statements &plan);

}

#endif

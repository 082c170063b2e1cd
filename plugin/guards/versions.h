/* Copies without guards, of code that would otherwise test the flag often.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_VERSIONS_H
#define STARPU_GCC_PLUGIN_GUARDS_VERSIONS_H

#include "guards/plan.h"

namespace starpu_gcc::guards
{

/* A part of the function with one entry, that cannot set the flag.  */
struct quiet_region
{
  /* The loop, or null if the region is the whole function.  */
  class loop *loop;
  std::vector<basic_block> blocks;
};

/* The regions in which the guards of PLAN would cost most.  */
std::vector<quiet_region> choose_regions (const guard_plan &plan);

/* Copy REGION, and go to the copy unless the flag is set.  The original is the
   one to get guards.  The SSA form then needs an update.  */
void copy_region (const quiet_region &region);

}

#endif

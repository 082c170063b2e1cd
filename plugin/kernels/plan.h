/* What the host does to run a task on a device.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_PLAN_H
#define STARPU_GCC_KERNELS_PLAN_H

#include "kernels/statements.h"

namespace starpu_gcc::ir
{

/* CUDA's limit on a kernel's arguments.  */
constexpr size_t argument_bytes_limit = 4096;

struct kernel
{
  /* A few words on what it does.  */
  std::string summary;
  std::string name{};
  std::vector<expr> parameters{};
  /* Whether the launch's estimate of its work is more than a guess.  */
  bool is_steady = true;
  /* If not 0, a multiprocessor should have the registers for so many groups. */
  int resident_groups = 0;
  /* Whether it ends with a branch that one work-item of the whole launch takes,
     once the others are done with the device's memory.  */
  bool ends_alone = false;
};

/* Make a plan of BODY, whose parallel loops are launches.  What else needs the
   device's memory becomes kernels of one work-item, and variables that kernels
   pass to each other move to that memory.  The kernels' names start with NAME.
   A kernel of one work-item keeps PRIVATE_BYTES of arrays and records to itself
   at most.

   The host's part of a plan sets only scalars.  It reads the device's memory,
   which means a wait, only where its way depends on the data.  */
void make_plan (statements &body, const std::string &name,
                size_t private_bytes);

/* Move the variable MOVED to the device's memory.  Return the statement that
   allocates room for it, and the expression to use in its place.  */
std::pair<statement, expr> home_in_scratch (expr moved);

/* The launches in PLAN.  */
std::vector<const statement *> launches_in (const statements &plan);

}

#endif

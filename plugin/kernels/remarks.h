/* Telling the user what became of each loop.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_REMARKS_H
#define STARPU_GCC_KERNELS_REMARKS_H

#include "kernels/schedule.h"

namespace starpu_gcc::ir
{

struct remark
{
  position where;
  bool is_parallel;
  /* How it is parallel, or why it is not.  */
  std::string text;
  /* Whether TEXT refutes a `#pragma starpu parallel'.  */
  bool is_error = false;
};

/* A remark for each loop in the source of BODY.  PARALLEL has the loops that
   the schedules have made parallel.  Unless ALL is set, only errors are
   returned.  */
std::vector<remark>
remark_on_loops (const statements &body,
                 const std::map<uint64_t, verdict> &parallel, bool all);

}

#endif

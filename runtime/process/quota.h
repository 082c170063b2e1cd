/* The CPU time that a process's control groups grant it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_QUOTA_H
#define STARPU_GCC_RUNTIME_QUOTA_H

#include <string>

namespace starpu_gcc
{

/* The process's CPU quota in cores, or infinity if it has none.  ROOT is a
   prefix for the paths under /proc and /sys that are read.  */
double cpu_quota (const std::string &root);

}

#endif

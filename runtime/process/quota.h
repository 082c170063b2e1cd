/* The CPU time that a process's control groups grant it.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_QUOTA_H
#define STARPU_GCC_RUNTIME_QUOTA_H

#include <string>

namespace starpu_gcc
{

/* That time in cores, or infinity.  ROOT goes before the paths that tell.  */
double cpu_quota (const std::string &root);

}

#endif

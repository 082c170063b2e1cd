/* Finding and reading the files of hand-written kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_KERNEL_FILES_H
#define STARPU_GCC_PLUGIN_FRONTEND_KERNEL_FILES_H

#include "gcc.h"

namespace starpu_gcc
{

/* The end of the file name NAME, from its last dot.  */
std::string suffix_of (const std::string &name);

/* The target that the kernel file NAME is written for.  */
std::optional<starpu_gcc_target> kernel_target (const std::string &name);

/* The paths of the kernel file that the pragma at WHERE calls NAME, and of
   those that it includes.  */
std::set<std::string> kernel_dependencies (const std::string &name,
                                           location_t where);

/* The contents of the kernel file NAME, with the files that it includes
   inlined.  On failure, report an error and return nothing.  */
std::optional<std::string> read_kernel_file (const std::string &name,
                                             location_t where);

}

#endif

/* Finding and reading the files of hand-written kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_KERNEL_FILES_H
#define STARPU_GCC_PLUGIN_FRONTEND_KERNEL_FILES_H

#include "gcc.h"

namespace starpu_gcc
{

/* The end of the file name NAME, from its last dot.  */
std::string suffix_of (const std::string &name);

/* The target that such a file has kernels for.  */
std::optional<starpu_gcc_target> kernel_target (const std::string &name);

/* The paths of the kernel file that the pragma at WHERE calls NAME, and of
   those that it includes.  */
std::set<std::string> kernel_dependencies (const std::string &name,
                                           location_t where);

/* Its contents, with theirs; or nothing, and an error.  */
std::optional<std::string> read_kernel_file (const std::string &name,
                                             location_t where);

}

#endif

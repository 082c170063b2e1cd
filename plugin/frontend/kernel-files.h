/* Finding and reading the files of hand-written kernels.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_KERNEL_FILES_H
#define STARPU_GCC_PLUGIN_FRONTEND_KERNEL_FILES_H

#include "gcc.h"

namespace starpu_gcc
{

/* The path of the kernel file that the pragma at WHERE calls NAME.  */
std::optional<std::string> find_kernel_file (const std::string &name,
                                             location_t where);

/* Its contents; or nothing, and an error.  */
std::optional<std::string> read_kernel_file (const std::string &name,
                                             location_t where);

}

#endif

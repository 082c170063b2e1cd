/* The GPU architectures that CUDA code is compiled for.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CUDA_ARCHITECTURES_H
#define STARPU_GCC_PLUGIN_CUDA_ARCHITECTURES_H

#include "gcc.h"

namespace starpu_gcc::cuda
{

/* Add the architectures in LIST, the value of `cuda-arch', to the plugin's
   settings.  */
void choose_architectures (const char *list);

/* The oldest architecture that the user chose, or else the oldest that the
   toolkit supports, as in "75".  */
std::string oldest_architecture ();

/* The options that tell nvcc the chosen architectures.  There are none by
   default.  */
std::vector<std::string> architecture_options ();

}

#endif

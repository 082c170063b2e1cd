/* Compiling with NVRTC, which is quicker than nvcc but has no headers.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CUDA_NVRTC_H
#define STARPU_GCC_PLUGIN_CUDA_NVRTC_H

#include "gcc.h"

namespace starpu_gcc::cuda
{

/* The PTX for TEXT; empty if it does not compile, or there is no NVRTC.  */
std::string run_nvrtc (const std::string &text,
                       const std::vector<std::string> &options);

}

#endif

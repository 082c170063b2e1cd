/* Running nvcc.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CUDA_NVCC_H
#define STARPU_GCC_PLUGIN_CUDA_NVCC_H

#include "gcc.h"

namespace starpu_gcc::cuda
{

struct compilation
{
  /* The compiled code, which is empty if nvcc failed.  */
  std::string output;
  std::string log;
};

/* Compile TEXT, as the contents of a file whose name ends in SUFFIX.  */
compilation run_nvcc (const std::string &text, const std::string &suffix,
                      const std::vector<std::string> &options);

}

#endif

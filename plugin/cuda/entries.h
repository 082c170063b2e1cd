/* The kernels that compiled CUDA code has.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CUDA_ENTRIES_H
#define STARPU_GCC_PLUGIN_CUDA_ENTRIES_H

#include "gcc.h"

namespace starpu_gcc::cuda
{

struct entry
{
  std::string symbol;
  /* In bytes, if the code tells.  */
  std::optional<std::vector<size_t>> parameter_sizes;

  /* As its source has it, with any namespace and template arguments.  */
  std::string name () const;
};

std::vector<entry> ptx_entries (const std::string &ptx);

/* What PTX says it is for, as in "sm_75"; or an empty string.  */
std::string ptx_target (const std::string &ptx);

/* Nothing if IMAGE is not a whole cubin.  */
std::optional<std::vector<entry>> cubin_entries (const std::string &image);

bool is_whole_fat_binary (const std::string &image);

}

#endif

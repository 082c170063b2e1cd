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
  /* The size in bytes of each parameter, if the compiled code records that.  */
  std::optional<std::vector<size_t>> parameter_sizes;

  /* The kernel's name in its source, with any namespace and template
     arguments.  */
  std::string name () const;
};

std::vector<entry> ptx_entries (const std::string &ptx);

/* The target architecture that PTX declares, as in "sm_75", or an empty
   string.  */
std::string ptx_target (const std::string &ptx);

/* The kernels in IMAGE, or nothing if IMAGE is not a complete cubin.  */
std::optional<std::vector<entry>> cubin_entries (const std::string &image);

bool is_whole_fat_binary (const std::string &image);

}

#endif

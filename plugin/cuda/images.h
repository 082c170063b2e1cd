/* Making what the CUDA driver loads.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_CUDA_IMAGES_H
#define STARPU_GCC_PLUGIN_CUDA_IMAGES_H

#include "cuda/entries.h"

namespace starpu_gcc::cuda
{

/* The image for TEXT, the generated kernels of TASK, with C's arithmetic; or an
   empty string, and an error.  */
std::string compile_generated (tree task, const std::string &text);

struct kernel_file
{
  std::string image;
  /* The kernels in the image, if they could be listed.  */
  std::optional<std::vector<entry>> entries;
};

/* Compile CONTENTS, the text of the file that the pragma at WHERE calls NAME.
   On failure, report an error and return null.  */
const kernel_file *compile_file (const std::string &name,
                                 const std::string &contents, location_t where);

}

#endif

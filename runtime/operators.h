/* The arithmetic of reductions.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_OPERATORS_H
#define STARPU_GCC_RUNTIME_OPERATORS_H

#include <starpu-gcc-abi.h>

namespace starpu_gcc
{

using combine_function = void (*) (void *into, const void *from, size_t count);

struct reduction_operator
{
  void (*fill_identity) (void *elements, size_t count);
  combine_function combine;
};

/* The operator of the reduction PARAMETER, which the plugin has checked.  */
reduction_operator find_operator (const starpu_gcc_parameter &parameter);

}

#endif

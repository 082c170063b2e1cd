/* The routines of BLAS and LAPACK, and the parts of their arrays that they use.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_LIBRARY_BLAS_H
#define STARPU_GCC_PLUGIN_LIBRARY_BLAS_H

#include "gcc.h"

namespace starpu_gcc
{

struct blas_routine
{
  enum
  {
    fortran,
    cblas,
    lapacke
  } interface;
  /* The bytes of an element.  */
  int element_size;
  /* The arguments of its Fortran form, and its arrays.  See the table.  */
  std::vector<std::string> arguments;
  std::vector<std::vector<std::string>> arrays;
};

std::optional<blas_routine> find_blas_routine (tree function);

}

#endif

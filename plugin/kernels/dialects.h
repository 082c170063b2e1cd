/* How OpenCL C and CUDA differ.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_DIALECTS_H
#define STARPU_GCC_KERNELS_DIALECTS_H

#include "kernels/statements.h"

#include <array>
#include <optional>

namespace starpu_gcc::ir
{

struct dialect
{
  /* What goes before the name of a kernel whose groups have ITEMS on each axis.
     If RESIDENT is not 0, a multiprocessor should have the registers for so
     many groups.  */
  std::string (*kernel) (const std::array<int64_t, 3> &items, int resident);
  /* Qualifiers, each with a space after it unless it is empty.  */
  const char *global;
  const char *constant;
  const char *shared;
  const char *shared_pointer;
  const char *restricted;
  const char *barrier;
  /* The line that keeps the next loop from being vectorised, or nothing.  */
  const char *scalar_loop;
  /* The lines that keep the next kernel from being optimised for a CPU.  */
  const char *unoptimized_on_cpu;

  /* The call of the IR's function NAME, whose first argument has TYPE.  */
  std::string (*call) (const std::string &name, type_ref type,
                       const std::vector<std::string> &arguments);

  /* The name of the atomic function that applies CODE to an integer of TYPE, if
     there is one.  */
  std::optional<std::string> (*atomic) (op code, type_ref type);
  /* The name of the atomic compare-and-swap function for SIZE bytes.  */
  const char *(*exchange) (size_t size);
  /* The unsigned type that the atomic functions take for integers of 8
     bytes.  */
  const char *atomic_long;

  /* VALUE, of type FROM, as the bits of the type TO.  */
  std::string (*reinterpret) (const std::string &value, type_ref from,
                              type_ref to);

  /* If there are atomic sums of reals: the definitions of `_add_atomically',
     which takes an address and a float or a double.  Otherwise null.  */
  const char *real_atomics;

  /* Whether the work-items of a warp can read each other's variables.  */
  bool has_shuffles;
};

extern const dialect opencl_dialect;
extern const dialect cuda_dialect;

/* Whether devices have the function NAME of <math.h>.  */
bool is_math_function (const std::string &name);

/* NAME, changed if either language would not take it for a variable's.  */
std::string legal_name (const std::string &name);

}

#endif

/* The sizes of threads' stacks, and running on a larger one.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_STACKS_H
#define STARPU_GCC_RUNTIME_STACKS_H

#include "base/error.h"

#include <cstddef>
#include <functional>

namespace starpu_gcc
{

/* In bytes: how large the main thread's stack may grow, and the calling
   thread's.  */
size_t main_stack_size ();
size_t own_stack_size ();

/* The stack for a task that calls tasks, if its caller's has SIZE bytes.  */
size_t stack_for_recursion (size_t size);

/* Run WORK, which must not throw, on a stack of at least SIZE bytes.  That is
   this thread's own stack if it is large enough.  Failure to allocate one is
   reported at WHERE.  */
void run_with_stack (size_t size, site where,
                     const std::function<void ()> &work);

}

#endif

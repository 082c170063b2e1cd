/* What _GLIBCXX_DEBUG adds to the C++ library, which kernels do without.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GENERIC_DEBUG_MODE_H
#define STARPU_GCC_PLUGIN_GENERIC_DEBUG_MODE_H

#include "gcc.h"

/* In that mode a container keeps a list of its iterators, under a lock, and
   each operation is checked.  None of it changes what a correct program
   computes.  */

namespace starpu_gcc::debug_mode
{

/* Whether the class TYPE is only there to keep or to lock such lists.  */
bool is_bookkeeping (tree type);

/* Whether the class TYPE would be trivially copyable without the lists of
   iterators.  */
bool is_otherwise_plain (tree type);

/* Whether FUNCTION copies, moves or assigns an iterator, which without the
   lists is a plain copy of its second argument to its first.  */
bool only_copies (tree function);

/* Whether FUNCTION tells if an iterator may move, which is true in a correct
   program.  */
bool always_holds (tree function);

/* Whether STATEMENT does nothing but report a failed check.  */
bool is_failure (tree statement);

}

#endif

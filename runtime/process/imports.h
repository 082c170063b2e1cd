/* What the loaded objects import from each other.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PROCESS_IMPORTS_H
#define STARPU_GCC_RUNTIME_PROCESS_IMPORTS_H

#include <link.h>
#include <string_view>

namespace starpu_gcc
{

/* The names of what OBJECT imports and exports, each ended by a null.  */
std::string_view dynamic_names (const dl_phdr_info &object);

/* Have StarPU's library, and nothing else, call REPLACEMENT for the function
   NAME.  Unlike a definition of our own, this works in whatever order the
   program was linked.  */
void redirect_starpu_import (std::string_view name, void *replacement);

}

/* The same for a FUNCTION that is declared, and so has a type.  */
#define REDIRECT_STARPU_IMPORT(function, replacement)                          \
  starpu_gcc::redirect_starpu_import (                                         \
      #function, reinterpret_cast<void *> (                                    \
                     static_cast<decltype (&(function))> (replacement)))

#endif

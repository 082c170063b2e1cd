/* C++ modules and header units.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_FRONTEND_MODULES_H
#define STARPU_GCC_PLUGIN_FRONTEND_MODULES_H

#include "gcc.h"

/* GCC writes a module's interface before tasks are lowered, so the interface
   has their attributes, and the bodies of inline ones.  An importer treats
   those as it does the tasks of a header.  Each function here is also safe to
   call without modules, and in C.  */

namespace starpu_gcc::modules
{

/* Whether this file may be a module, or import one.  */
bool are_enabled ();

/* Whether it is a header unit, which has no object file.  */
bool is_header_unit ();

/* Run PARSE, which is the front end's parser.  The interface that it writes is
   marked as made with the plugin, and imports that are not are refused.
   ON_IMPORT is called once for each imported function that comes into use.  */
void parse_file (void (*parse) (), void (*on_import) (tree function));

/* GCC has no event for importing a function, so we look for new ones whenever a
   BODY has been parsed.  It may be null.  */
void find_imports (tree body);

}

#endif

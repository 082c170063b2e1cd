/* Telling the runtime which code has guards.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_NOTES_H
#define STARPU_GCC_PLUGIN_GUARDS_NOTES_H

#include "guards/middle-end.h"

namespace starpu_gcc::guards
{

/* Have an ELF note written with the addresses of the current function.  */
void note_guarded_function ();

}

#endif

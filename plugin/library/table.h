/* The known library: what each of its functions does with memory.
   SPDX-License-Identifier: GPL-3.0-or-later

   Guards wait for just those bytes, and footprints hold just those.  */

#ifndef STARPU_GCC_PLUGIN_LIBRARY_TABLE_H
#define STARPU_GCC_PLUGIN_LIBRARY_TABLE_H

#include "gcc.h"

namespace starpu_gcc
{

// clang-format off
/* ARGUMENTS has a letter for each argument.  A call that has a further pointer
   or structure is not known.

   -      not followed
   *      nor are any of the rest
   r w    read or written, for the product of the arguments marked `n'
   e      its life ends, for that many bytes
   g x    one value is read or written
   o      what the format gives is written there
   y z    read or written, for the number of bytes in the function's name
   s b    a C string is read; or at most `n' bytes of one
   c a    the next argument, a C string, is copied there; or is appended
   [ ]    the bytes from one up to the other are read
   F R D  given to free, realloc or `delete'
   t T    a std::string is read or written
   f i u  a FILE, an istream or an ostream is used
   d      a file descriptor is used
   m      a function is called
   p q    a format of printf's or of scanf's
   l      a format of printf's, before a va_list
   k      the stack is popped
   !      the status of an exit
   v      the rest are those of starpu_task_insert
   ?      the function is not known after all

   A digit may come first, for no argument.  With 0 or 1, stdin or stdout is
   used.  With a higher one, the starpu_gcc_state that is 2 less is changed.  */
// clang-format on
struct known_function
{
  /* Symbols, or patterns for fnmatch, with spaces between them.  */
  const char *names;
  const char *arguments;
  /* An action that the guard takes besides, which waits for all pending
     calls.  */
  std::optional<starpu_gcc_action> action{};
  /* Whether it may run the program's code, and so return with calls
     pending.  */
  bool runs_callbacks = false;
};

/* The table's entry for FUNCTION, or null.  A program may define its own `read'
   or `operator new'; IS_OWN says that FUNCTION is such a definition.  */
const known_function *find_known (tree function, bool is_own);

/* The name of FUNCTION as the table has it.  */
std::string plain_name (tree function);

}

#endif

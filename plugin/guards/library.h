/* The known library: functions that wait only for the bytes that they use.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_PLUGIN_GUARDS_LIBRARY_H
#define STARPU_GCC_PLUGIN_GUARDS_LIBRARY_H

#include "guards/uses.h"

namespace starpu_gcc::guards
{

// clang-format off
/* ARGUMENTS has a letter for each argument.  A call that has a further pointer
   or structure is not known. - not followed nor are any of the rest r w read or
   written, for the product of the arguments marked `n' e its life ends, for
   that many bytes x one value is written o what the format gives is written
   there y z read or written, for the number of bytes that ends the function's
   name s b a C string is read; or at most `n' bytes of one c a the next
   argument, a C string, is copied there; or is appended [ ] the bytes from one
   up to the other are read F R D given to free, realloc or `delete' t T a
   std::string is read or written f i u a FILE, an istream or an ostream is used
   m a function is called p q a format of printf's or of scanf's l a format of
   printf's, before a va_list k the stack is popped ! the status of an exit v
   the rest are those of starpu_task_insert 0 1 as a first letter, for no
   argument: stdin or stdout is used ? the function is not known after all */
// clang-format on
struct known_function
{
  /* Symbols, or patterns for fnmatch, with spaces between them.  */
  const char *names;
  const char *arguments;
  /* A wait for all calls that it needs too.  */
  std::optional<starpu_gcc_action> action{};
  /* Whether it may run the program's code, and so return with calls
     pending.  */
  bool runs_callbacks = false;
};

/* The entry for FUNCTION, or null.  */
const known_function *find_known (tree function);

/* The uses of a CALL of KNOWN; or nothing if its arguments do not fit.  */
std::optional<use_list> known_uses (const known_function &known, gcall *call);

}

#endif

/* Reporting misuse at run time.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ERROR_H
#define STARPU_GCC_RUNTIME_ERROR_H

#include <string>

namespace starpu_gcc
{

/* A line of the user's source.  */
struct site
{
  const char *file;
  int line;

  std::string
  text () const
  {
    return file + (":" + std::to_string (line));
  }
};

/* Print an error about WHERE and end the program.  */
[[noreturn]] void fatal (site where, const char *format, ...)
    __attribute__ ((format (printf, 2, 3), visibility ("default")));

}

#endif

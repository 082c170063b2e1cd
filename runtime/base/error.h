/* Reporting misuse at run time.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_ERROR_H
#define STARPU_GCC_RUNTIME_ERROR_H

#include <atomic>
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

/* End the program with STATUS, without running its exit handlers.  What it has
   written to its files is kept.  */
[[noreturn]] void exit_at_once (int status)
    __attribute__ ((visibility ("default")));

/* If set, exit_at_once calls this to end the other ranks of the job.  It need
   not return.  */
extern std::atomic<void (*) (int status)> end_other_processes
    __attribute__ ((visibility ("default")));

}

#endif

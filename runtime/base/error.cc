/* Reporting misuse at run time.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/error.h"

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace starpu_gcc
{

void
fatal (site where, const char *format, ...)
{
  /* Never unlocked, so that of several failing threads one speaks.  */
  flockfile (stderr);
  if (ftrylockfile (stdout) == 0)
    fflush (stdout);

  /* In one write, as other ranks may be writing theirs.  */
  char *text;
  va_list arguments;
  va_start (arguments, format);
  int length = vasprintf (&text, format, arguments);
  va_end (arguments);
  fprintf (stderr, "%s:%d: starpu-gcc: error: %s\n", where.file, where.line,
           length < 0 ? format : text);

  /* What the program wrote to its files is kept, unless a thread that is
     blocked in one of them would make this hang.  */
  fflush (stderr);
  signal (SIGALRM, [] (int) { _exit (EXIT_FAILURE); });
  alarm (2);
  fflush (nullptr);

  /* Exit handlers would wait for tasks that may never run.  */
  _exit (EXIT_FAILURE);
}

}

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
  /* The stream is never unlocked, so that only one message appears if several
     threads fail.  */
  flockfile (stderr);
  if (ftrylockfile (stdout) == 0)
    fflush (stdout);

  /* Print the message in one write, so that it does not mix with other ranks'
     messages.  */
  char *text;
  va_list arguments;
  va_start (arguments, format);
  int length = vasprintf (&text, format, arguments);
  va_end (arguments);
  fprintf (stderr, "%s:%d: starpu-gcc: error: %s\n", where.file, where.line,
           length < 0 ? format : text);

  fflush (stderr);

  /* Exit handlers would wait for tasks that may never run.  */
  exit_at_once (EXIT_FAILURE);
}

std::atomic<void (*) (int)> end_other_processes;

void
exit_at_once (int status)
{
  /* The flush hangs if another thread is blocked while it holds a stream's
     lock.  So an alarm abandons the flush, and a second alarm abandons the
     attempt to end the other ranks.  */
  static std::atomic<int> final_status;
  static constexpr unsigned patience = 2;
  static void (*const finish) (int) = [] (int) {
    signal (SIGALRM, [] (int) { _exit (final_status); });
    sigset_t alarms;
    sigemptyset (&alarms);
    sigaddset (&alarms, SIGALRM);
    pthread_sigmask (SIG_UNBLOCK, &alarms, nullptr);
    alarm (patience);
    if (auto *end = end_other_processes.load ())
      end (final_status);
    _exit (final_status);
  };
  final_status = status;
  signal (SIGALRM, finish);
  alarm (patience);
  fflush (nullptr);
  finish (0);
  __builtin_unreachable ();
}

}

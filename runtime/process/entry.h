/* A thread's passage between the program's code and the runtime's.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef STARPU_GCC_RUNTIME_PROCESS_ENTRY_H
#define STARPU_GCC_RUNTIME_PROCESS_ENTRY_H

#include "process/exits.h"
#include "process/sanitizer.h"

#include <cerrno>
#include <starpu-gcc-abi.h>
#include <utility>

namespace starpu_gcc
{

struct frame;

struct thread_state
{
  /* The number of nested `entry' objects on this thread.  It is 0 while the
     thread runs the program's code, including a task's.  */
  int depth;
  /* While DEPTH is not 0, the errno to restore when the thread returns to the
     program.  */
  int program_errno;
  /* The task of ours that it is running, or null.  */
  frame *innermost;
  /* The address of the thread's errno, set by its first entry.  It is cached
     because finding it costs a function call.  */
  int *own_errno;
  /* Whether it is one of the executor's workers.  */
  bool is_worker;
};

inline thread_local thread_state own_thread;

/* Set the errno that the program is to see, and return what it was.  */
inline int
exchange_program_errno (int value)
{
  return std::exchange (own_thread.depth > 0 ? own_thread.program_errno : errno,
                        value);
}

/* Each function that the program or StarPU calls has one of these, so that
   errno stays as it is, and so that a signal handler which exits knows that we
   were at work.
 */
class entry
{
public:
  entry ()
  {
    if (own_thread.depth++ > 0)
      return;
    if (!own_thread.own_errno)
      {
        own_thread.own_errno = &errno;
        int kept = errno;
        watch_for_exit ();
        errno = kept;
      }
    own_thread.program_errno = *own_thread.own_errno;
    hide_from_sanitizer (true);
  }

  entry (const entry &) = delete;
  entry &operator= (const entry &) = delete;

  ~entry ()
  {
    if (--own_thread.depth > 0)
      return;
    hide_from_sanitizer (false);
    stop_if_halted ();
    *own_thread.own_errno = own_thread.program_errno;
  }
};

/* The opposite of `entry': marks the thread as running a task's code.  It
   clears starpu_gcc_pending meanwhile, as the task's guards have nothing to
   wait for.  */
class program_scope
{
public:
  program_scope () : m_depth (std::exchange (own_thread.depth, 0))
  {
    follow_for_sanitizer ();
    if (m_depth == 0)
      return;
    hide_from_sanitizer (false);
    *own_thread.own_errno = own_thread.program_errno;
  }

  program_scope (const program_scope &) = delete;
  program_scope &operator= (const program_scope &) = delete;

  ~program_scope ()
  {
    publish_to_sanitizer ();
    starpu_gcc_pending = m_pending;
    if (m_depth == 0)
      return;
    own_thread.program_errno = *own_thread.own_errno;
    own_thread.depth = m_depth;
    hide_from_sanitizer (true);
  }

private:
  int m_depth;
  unsigned char m_pending = std::exchange (starpu_gcc_pending, 0);
};

}

#endif
